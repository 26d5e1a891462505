"""Doom, with monsters that adapt to you. Play in a window, or let a bot play with none."""

import argparse
import contextlib
import itertools
import signal
import tempfile
import time
from pathlib import Path

from arena import Arena
from doom_bots import BOTS
from doom_waves import WaveArena

import sparring

HERE = Path(__file__).parent


def read_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--waves", action="store_true", help="last three minutes, as monsters come in waves")
    parser.add_argument("--bot", choices=BOTS, help="let this bot play")
    parser.add_argument("--rounds", type=int, help="default: 30 for a bot; for you, until you stop")
    parser.add_argument("--player", help="whose history this is (default: the bot's name, or 'you')")
    parser.add_argument("--data", help="where rounds are kept (default: your data folder; a bot's are not)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--log", type=Path, help="write the player's rounds to this CSV file")
    parser.add_argument("--html", type=Path, help="write their interest report to this file")
    options = parser.parse_args()
    if options.rounds is None:
        options.rounds = 30 if options.bot else None
    elif options.rounds < 0:
        parser.error("--rounds cannot be negative")
    for file in filter(None, (options.log, options.html)):
        if not file.parent.is_dir():  # said now, not after the last round
            parser.error(f"there is no folder {file.parent}")
    return options


def play(director, player, bot, rounds, waves):
    with (WaveArena if waves else Arena)(window=not bot) as arena:
        # Raised at any moment, KeyboardInterrupt could lose a round between its end and its report.
        usual = signal.signal(signal.SIGINT, arena.stop)
        for _ in itertools.islice(itertools.count(), rounds):
            if arena.stopped:
                break
            setup = director.next_round(player)
            knobs = ", ".join(f"{name} {value:.2g}" for name, value in setup.knobs.items())
            print(f"Round {setup.number}: {knobs}. {setup.reason}", flush=True)
            result = (
                arena.play_waves(director, setup, bot) if waves else arena.play(setup.knobs, setup.seed, bot)
            )
            director.report(setup, **result)
            print(f"  {result['outcome']} after {result['duration']:.0f} s", flush=True)
            if result["outcome"] == "quit":
                break
            if not bot:
                time.sleep(1.5)  # to see how it ended
    signal.signal(signal.SIGINT, usual)


def main(options):
    player = options.player or options.bot or "you"
    game = HERE / ("waves.toml" if options.waves else "doom.toml")
    with tempfile.TemporaryDirectory() as scratch:
        data = options.data or (scratch if options.bot else None)
        with contextlib.closing(sparring.Director.open(game, data=data, seed=options.seed)) as director:
            play(director, player, BOTS.get(options.bot), options.rounds, options.waves)
            if options.log:
                director.export(player, options.log)
            if options.html:
                sparring.report_logs(director.log(player), out=options.html, game=game)


if __name__ == "__main__":
    try:
        main(read_options())
    except sparring.SparringError as error:
        raise SystemExit(str(error)) from None
    except KeyboardInterrupt:
        raise SystemExit(130) from None
