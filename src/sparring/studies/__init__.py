"""Playtests. A `plan` is ordered into each person's `schedule`, and `analysis` reads the answers."""
