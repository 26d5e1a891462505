"""Figures with 95% intervals, as the benchmarks print them."""

import numpy as np
from scipy import stats


def report(name, figure):
    print(f"{name:<58} {figure}", flush=True)


def share_of(successes):
    """With Wilson's interval."""
    low, high = stats.binomtest(int(np.sum(successes)), len(successes)).proportion_ci(method="wilson")
    return f"{np.mean(successes):.1%} ({low:.1%}-{high:.1%}) of {len(successes)}"


def mean_of(values):
    margin = stats.sem(values) * stats.t.ppf(0.975, len(values) - 1)
    return f"{np.mean(values):.3f} ± {margin:.3f}"
