"""Past attempts: a studio's own table of wins and losses.

`reading` checks the table, with `order`, and `documents` writes its rows as rounds. `importing` stores those,
under the ids from `identity`, unless `earlier` finds them stored. `backtesting` forecasts them instead,
`accuracy` compares that with simpler rules such as `elo`, and `findings` puts it in words.
"""
