"""What a newcomer needs in the first minutes, as `GET /v1/games/GAME/traffic`.

Its `routes` give the `refusals` of recent calls after their `redaction`, the rounds that were never reported,
the state of the game's file, and `examples` that play a first round.
"""
