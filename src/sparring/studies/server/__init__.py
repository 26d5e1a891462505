"""A study, from a link. Each participant's page has a `seat`; someone's own game plays through `playing`."""
