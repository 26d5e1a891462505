"""The games that a page can draw."""

from sparring.core.files import PAGES
from sparring.core.game import Described, is_simulated


def has_page(game: Described) -> bool:
    """Whether our pages can draw it."""
    return is_simulated(game) and (PAGES / "shared" / "game" / game.description.name / "scene.js").is_file()
