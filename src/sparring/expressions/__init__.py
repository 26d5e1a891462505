"""Facial expressions: reading them in the browser, and relating them to what happened in a round.

| in this folder | job |
|---|---|
| `camera/` | The face model, and the scripts and routes with which a page turns video into action units |
| `signals/` | From action units to emotions, moods and statistics |
| `report` | Those statistics as words, tables and charts |
| `stored` | Analysing, importing and erasing the readings of stored rounds |

These lie on different layers, so this file imports none of them. `signals` is below the director, which
moves a player's goal by it. `stored` is above studies, whose rounds it can open.
"""
