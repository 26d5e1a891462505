"""Figures with 95% intervals, as the benchmarks print them."""

import numpy as np
from scipy import stats

from sparring.core.evidence import Mean


def report(name, figure):
    print(f"{name:<58} {figure}", flush=True)


def share_of(successes):
    """With Wilson's interval."""
    low, high = stats.binomtest(int(np.sum(successes)), len(successes)).proportion_ci(method="wilson")
    return f"{np.mean(successes):.1%} ({low:.1%}-{high:.1%}) of {len(successes)}"


def mean_of(values):
    mean = Mean.of(np.array(values, float))
    return f"{mean.value:.3f} ± {mean.high - mean.value:.3f}"
