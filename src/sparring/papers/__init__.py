"""The four papers: their `methods`, the `training` of opponents, and the `experiments` that test them."""
