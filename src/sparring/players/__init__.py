"""Models of how a player chooses, for any game that describes its moves as features."""
