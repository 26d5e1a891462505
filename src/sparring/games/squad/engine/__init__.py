"""The rules, the squad and the zombies, compiled."""
