"""Sparring's client for Python 3.8 and newer.

    client = Client("dungeon", "ann", ladder="ladder.json", url="http://127.0.0.1:8750")
    coming = client.next_round()  # a Future: poll done() each frame, or wait with result()
    setup = coming.result()
    client.report(setup, duration=41.5, outcome="caught")

No call waits for the network. Without a server's answer the setup comes from the ladder, and results wait on
disk until a server takes them. Trouble is logged to the logger named "sparring".

The parts: `client` has the game's calls. `save` keeps the player's files, `server` talks to the service, and
`ladder` chooses setups without it. `play` has `decide`, `pick`, `Twin` and `simulate`, which need no client.
Nor do `Pacer` and `StressMeter`, in `pacing`.
"""

from sparring_client.client import Client
from sparring_client.pacing.pacer import Pacer
from sparring_client.pacing.stress import StressMeter
from sparring_client.play.brains import decide
from sparring_client.play.personalities import pick
from sparring_client.play.simulator import simulate
from sparring_client.play.twins import Twin

__all__ = ["Client", "Pacer", "StressMeter", "Twin", "decide", "pick", "simulate"]
