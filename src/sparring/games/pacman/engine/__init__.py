"""Everything compiled: the rules, the ghosts, the players and the loop that plays many rounds."""
