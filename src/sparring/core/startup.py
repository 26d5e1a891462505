"""What each of Sparring's own processes does first."""

import atexit
import gc


def collect_less() -> None:
    """Python's defaults spend a quarter of a short command searching the imported libraries for garbage."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
