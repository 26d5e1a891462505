"""Adapting personalities (Tan and Cheng 2007), in any game. docs/personalities.md gives the methods.

`party` follows the people in a round and `roster` makes NPCs into numbers. `adapters` is the paper's method.
`teamwork` is the default: it keeps rounds in a `ledger`, adds other players' by `pooling`, and climbs the
`surface` that it fits to them.
"""
