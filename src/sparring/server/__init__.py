"""Three servers: `play` hosts a built-in game, `service` directs people's own, `study` runs a playtest."""
