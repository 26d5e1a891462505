"""What a player's face shows. These are expressions, not feelings, and their accuracy has not been measured.

Action units become `emotions` over time. Those give a round's `mood`, `reactions` to its `events`, and
`relations` with interest and `style`. `openface` reads action units from a video's table.
"""
