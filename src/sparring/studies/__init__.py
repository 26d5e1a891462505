"""Playtests with people: from a study's file to a report on which version was more fun.

| in this folder | job |
|---|---|
| `plan`, `plan_file`, `templates/` | What a study's file says, reading it, and files to start from |
| `schedule`, `counterbalancing` | The steps of each order, and which order a new participant gets |
| `running/` | Taking participants through their steps, and exporting what they did |
| `server/`, `pages/` | The routes and static files for participants and for the experimenter |
| `dry_run` | The same study, taken by bots |
| `analysis/`, `report/` | Statistics on the answers, and those as words, tables and charts |

Only the SQL is elsewhere, in `sparring.store.participants`, and the commands' options, in `sparring.cli`.
"""

from pathlib import Path

TEMPLATES = Path(__file__).parent / "templates"
