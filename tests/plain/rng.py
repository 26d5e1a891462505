"""SplitMix64 in Python's own integers."""

MASK = 2**64 - 1
GOLDEN = 0x9E3779B97F4A7C15


def scramble(bits):
    bits &= MASK
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & MASK
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & MASK
    return ((bits ^ bits >> 31) >> 11) / 2**53


class Rng:
    def __init__(self, seed):
        self.state = seed

    def uniform(self):
        self.state += GOLDEN
        return scramble(self.state)

    def draw(self, odds):
        left = self.uniform() * sum(odds.values())
        for option in odds:
            left -= odds[option]
            if left < 0:
                return option
        return option

    def draw_best(self, scores):
        best = [option for option in scores if scores[option] == max(scores.values())]
        return best[0] if len(best) == 1 else self.draw(dict.fromkeys(best, 1))
