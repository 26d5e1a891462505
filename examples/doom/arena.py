"""Plays a setup in ViZDoom, and gives the result that Sparring takes."""

import contextlib
import math
import random
import tempfile
from pathlib import Path

import level

try:
    import vizdoom
except ModuleNotFoundError:
    raise SystemExit('This needs ViZDoom. In Sparring\'s folder, run: pip install -e ".[doom]"') from None

from vizdoom import Button, GameVariable

LIGHT = ("DoomImp", "Zombieman", "Demon")
TOUGH = ("HellKnight", "ShotgunGuy", "Cacodemon")
TICS_A_SECOND, TICS_A_STEP, TIME_LIMIT = 35, 4, 90
BOTS_BUTTONS = [Button.TURN_LEFT_RIGHT_DELTA, Button.ATTACK, Button.MOVE_LEFT, Button.MOVE_BACKWARD]
PERSONS_BUTTONS = [
    *BOTS_BUTTONS,
    *(Button.MOVE_FORWARD, Button.MOVE_RIGHT, Button.TURN_LEFT, Button.TURN_RIGHT, Button.SPEED),
]
KEYS = {"w": "+forward", "s": "+back", "a": "+moveleft", "d": "+moveright", "space": "+attack"}
SHELLS = 100  # all that a backpack holds
COUNTERS = (GameVariable.DAMAGECOUNT, GameVariable.HITS_TAKEN, GameVariable.SELECTED_WEAPON_AMMO)
CLOSED = (vizdoom.ViZDoomUnexpectedExitException, vizdoom.ViZDoomIsNotRunningException)


def horde(knobs, dice):
    """Each monster's kind, x and y: spread round the hall, far from the player in its middle."""
    count = knobs["monsters"]
    tough = int(count * knobs["tough_share"] + dice.random())  # rounded by lot, so that any share counts
    kinds = [TOUGH[n % len(TOUGH)] for n in range(tough)]
    kinds += [LIGHT[n % len(LIGHT)] for n in range(count - tough)]
    dice.shuffle(kinds)
    first = dice.random()
    for place, kind in enumerate(kinds):
        angle, distance = math.tau * (first + place / count), level.RADIUS * dice.uniform(0.65, 0.85)
        yield kind, round(distance * math.cos(angle)), round(distance * math.sin(angle))


def is_dead(thing):
    return thing.name.startswith("Dead")


class Arena:
    """One running engine, for any number of rounds. Use it in a `with`."""

    def __init__(self, window=False, wad=None):
        self.game = game = vizdoom.DoomGame()
        self.stopped = False
        self.folder = tempfile.TemporaryDirectory()
        scenario = Path(self.folder.name, "hall.wad")
        scenario.write_bytes(wad or level.wad())
        game.set_doom_game_path(str(Path(vizdoom.root_path, "freedoom2.wad")))
        game.set_doom_scenario_path(str(scenario))
        game.set_objects_info_enabled(True)
        game.set_window_visible(window)
        game.set_render_hud(window)
        game.add_game_args("+sv_cheats 1")
        if window:
            game.set_mode(vizdoom.Mode.SPECTATOR)
            game.set_screen_resolution(vizdoom.ScreenResolution.RES_1024X768)
            game.set_render_crosshair(True)
            game.set_available_buttons(PERSONS_BUTTONS)
        else:
            game.set_screen_resolution(vizdoom.ScreenResolution.RES_160X120)
            game.set_screen_format(vizdoom.ScreenFormat.GRAY8)
            game.set_available_buttons(BOTS_BUTTONS)
        try:
            with contextlib.chdir(self.folder.name):  # the engine writes files where it starts
                game.init()
        except (vizdoom.ViZDoomErrorException, vizdoom.ViZDoomUnexpectedExitException) as error:
            self.folder.cleanup()
            hint = "\nWith no screen, use --bot." if window else ""
            raise SystemExit(f"ViZDoom did not start. {error}{hint}") from None
        for key, action in KEYS.items():
            game.send_game_command(f"bind {key} {action}")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.game.close()
        self.folder.cleanup()

    def stop(self, *_):
        """Quit the round at its next step. It can serve as a signal's handler."""
        self.stopped = True

    def play(self, knobs, seed, bot=None):
        """A round, as the fields of `Director.report`. With no bot, the person at the window plays."""
        dice, rows, now, outcome, health = random.Random(seed), [], 0, None, 0
        measures = {}
        try:
            self._start(knobs["skill"], dice, horde(knobs, dice))
            names, started = self._names(), self.game.get_episode_time()
            while not outcome:
                state = self.game.get_state()
                actors = [thing for thing in state.objects if thing.id in names] if state else []
                if len(actors) < len(names):  # even corpses are gone: the game's menu has left the round
                    outcome = "quit"
                    break
                player = next(thing for thing in actors if names[thing.id] == "player")
                alive = [thing for thing in actors if thing is not player and not is_dead(thing)]
                health = self.game.get_game_variable(GameVariable.HEALTH)
                now = (self.game.get_episode_time() - started) / TICS_A_SECOND
                rows += [row_of(now, names[thing.id], thing) for thing in actors]
                measures = self._measures(now, len(alive) / (len(actors) - 1))
                if not alive:
                    outcome = "won"
                elif self.stopped:
                    outcome = "quit"
                elif now >= TIME_LIMIT:
                    outcome = "timeout"
                else:
                    self._step(bot and bot.act(player, alive, dice))
                    if self.game.is_player_dead():
                        outcome, health = "caught", 0
        except CLOSED:
            outcome = "quit"
        return result_of(now, outcome, health / 100, rows, bot) | {"measures": measures}

    def _start(self, skill, dice, monsters=()):
        game = self.game
        # `set_doom_skill` does nothing after `init`. The command needs a step, and then a new episode.
        game.send_game_command(f"skill {skill - 1}")
        if game.is_episode_finished():  # a dead player cannot step
            game.new_episode()
        game.advance_action()
        game.set_seed(dice.getrandbits(31))
        game.new_episode()
        # A monster is summoned in front of the player, who tours the hall within one tic.
        for kind, x, y in monsters:
            game.send_game_command(f"warp {x} {y}")
            game.send_game_command(f"summon {kind} {round(math.degrees(math.atan2(-y, -x))) % 360}")
        for command in ("warp 0 0", "give backpack", "give shotgun", "give shell 50", "give shell 50"):
            game.send_game_command(command)
        self._step([0] * len(BOTS_BUTTONS), tics=1)

    def _measures(self, now, share_alive):
        """Rates rather than totals, since those say more of the player than of the round's length."""
        dealt, hits, shells = map(self.game.get_game_variable, COUNTERS)
        return {
            "share_killed": 1 - share_alive,
            "damage_a_shell": dealt / max(SHELLS - shells, 1),
            "damage_a_second": dealt / max(now, 1),
            "hits_taken_a_second": hits / max(now, 1),
        }

    def _names(self):
        """By the engine's id, which outlasts a death."""
        things = sorted(self.game.get_state().objects, key=lambda thing: thing.id)
        monsters = [thing for thing in things if thing.name in LIGHT + TOUGH]
        names = {thing.id: f"{thing.name} {number}" for number, thing in enumerate(monsters, 1)}
        return names | {thing.id: "player" for thing in things if thing.name == "DoomPlayer"}

    def _step(self, action, tics=TICS_A_STEP):
        if self.game.get_mode() == vizdoom.Mode.PLAYER:
            self.game.make_action(action, tics)
            return
        for _ in range(tics):  # one at a time, so that each is drawn
            if not self.game.is_episode_finished():
                self.game.advance_action()


def row_of(time, name, thing):
    return {
        "time": round(time, 3),
        "actor": name,
        "role": "player" if name == "player" else "opponent",
        "x": round(thing.position_x, 1),
        "y": round(thing.position_y, 1),
        "state": "dead" if is_dead(thing) else "normal",
    }


def result_of(time, outcome, health, rows, bot):
    return {
        "duration": round(time, 3),
        "outcome": outcome,
        "margin": health,
        "trace": {name: [row[name] for row in rows] for name in rows[0]} if rows else None,
        "origin": "bot" if bot else "person",
    }
