"""Two servers and their pages: `play` hosts a built-in game, and `service` directs people's own."""
