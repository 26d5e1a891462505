"""What a player's face shows. These are expressions, not feelings, and their accuracy has not been measured.

Action units become a `flow` of emotions. That gives a round's `mood`, `reactions` to its events, and
`relations` with interest and style.
"""
