"""Ways of adapting. Each implements `core.method.Method` and never names a game."""
