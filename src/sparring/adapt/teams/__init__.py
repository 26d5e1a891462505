"""What only personalities need (Tan and Cheng 2007). docs/personalities.md gives the methods.

`roster` is their block of the parameter space, and `party` follows the people in a round. `teamwork` is the
default: it keeps rounds in a `ledger` and adds other players' by `pooling`, for a Gaussian process to predict
from. `adapters` is the paper's method.
"""
