"""Squad: `engine` holds the compiled rules, and the modules beside it translate to and from them."""

from sparring.games.squad.game import Squad
from sparring.games.squad.match import View
from sparring.games.squad.modes import make_squad

__all__ = ["Squad", "View", "make_squad"]
