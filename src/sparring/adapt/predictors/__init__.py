"""What a setup would do to this player, in this context.

From real rounds: a `rating` regresses difficulty on knobs and contexts, and `fitting` fits it across players.
It tracks the player's own skill with a Kalman filter, from `outcomes` and their `hints` or from `measures`.
`interest_model` finds the most interesting of equally hard knobs, and `gaussian_process` predicts teams.

From simulated rounds: `simulation` keeps a twin's as a curve, and corrects it by the player's own.

`base` has what the search asks of them all.
"""
