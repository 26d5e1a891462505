"""The interest that a search gives up to keep to the objective."""

MISS_COST = 3  # per squared miss of the share of hard rounds
EARLY_COST = 2  # per share of rounds caught before t_min, which interest alone would reward
