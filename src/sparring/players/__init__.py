"""Models of how a player chooses, for any game that describes its moves as features.

`twin` is the compact model that games can simulate; `tracking` and `calibration` keep it true to its player.
`planner` adds look-ahead, and `predictor` adds `habits` and a `network`, to predict moves but not to play.
"""
