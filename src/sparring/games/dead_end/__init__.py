"""Dead End: `engine` holds the compiled rules, and the modules beside it translate to and from them."""

from sparring.games.dead_end.game import DeadEnd
from sparring.games.dead_end.match import View

__all__ = ["DeadEnd", "View"]
