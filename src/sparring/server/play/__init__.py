"""`sparring play`: a built-in game in the browser. Its rules run here; the page only draws and sends keys.

`app` starts it, and `routes` gives each page a `session`, which fills the `panel` and asks the `profiler`.
In a game with waves it plays a `paced_round` instead.
"""
