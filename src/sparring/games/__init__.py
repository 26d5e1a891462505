"""The test-beds. Each implements `core.game.Game` and never names a method."""
