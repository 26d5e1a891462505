"""The longer mode: monsters keep arriving, paced in waves, and the player wins by lasting."""

import random

import level
from arena import CLOSED, LIGHT, TICS_A_SECOND, TICS_A_STEP, TOUGH, Arena, result_of, row_of
from vizdoom import GameVariable

import sparring

LENGTH, HEALING = 180, 2  # seconds in a round; and health that comes back in each
CROWD = 3  # monsters that are a lot. In an open hall, every one is close enough to matter


class WaveArena(Arena):
    def __init__(self, window=False):
        super().__init__(window, level.wad(arriving=LIGHT + TOUGH))
        self.game.set_render_messages(window)
        self.game.send_game_command("con_scaletext 1")

    def play_waves(self, director, setup, bot=None):
        """A round, as the fields of `Director.report`. The lines marked "Pacing" make the waves."""
        meter = sparring.StressMeter(crowd=CROWD)  # Pacing: a ready measure of stress.
        dice, rows, now, outcome, health, due = random.Random(setup.seed), [], 0, None, 1, 0
        try:
            self._start(setup.knobs["skill"], dice)
            started = self.game.get_episode_time()
            while not outcome:
                player, alive = self._actors()
                if not player:  # the game's menu has left the round
                    outcome = "quit"
                    break
                before, health = health, self.game.get_game_variable(GameVariable.HEALTH) / 100
                earlier, now = now, (self.game.get_episode_time() - started) / TICS_A_SECOND
                rows += [row_of(now, "player", player), *(row_of(now, name_of(one), one) for one in alive)]

                pressure = {"damage": max(before - health, 0), "enemies": len(alive), "health": health}
                stress = meter.update(now, **pressure)  # Pacing: how hard is it now?
                knobs = director.pace(setup, now, stress)  # Pacing: the knobs for now.
                self._show(director.phase(setup), stress)  # Pacing: for music, drops or a banner.

                due += knobs["arrivals"] * TICS_A_STEP / TICS_A_SECOND
                if due >= 1:
                    due -= 1
                    self._summon(knobs["tough_share"], dice)
                if int(now) > int(earlier):
                    self._supply(health)
                if self.stopped or now >= LENGTH:
                    outcome = "quit" if self.stopped else "won"
                else:
                    self._step(bot and bot.act(player, alive, dice))
                    if self.game.is_player_dead():
                        outcome, health = "caught", 0
        except CLOSED:
            outcome = "quit"
        return result_of(now, outcome, health, rows, bot)

    def _actors(self):
        """The player, and the monsters that are alive."""
        state = self.game.get_state()
        things = state.objects if state else []
        player = next((thing for thing in things if thing.name == "DoomPlayer"), None)
        return player, [thing for thing in things if thing.name in LIGHT + TOUGH]

    def _summon(self, tough_share, dice):
        kind = dice.choice(TOUGH if dice.random() < tough_share else LIGHT)
        self.game.send_game_command(f"summon Arriving{kind} {dice.randrange(360)}")

    def _supply(self, health):
        self.game.send_game_command("give shell 2")
        if healing := min(HEALING, round(100 - 100 * health)):  # the command would go past full health
            self.game.send_game_command(f"give health {healing}")

    def _show(self, phase, stress):
        """The screen has the last four messages, so three blank ones push the older away."""
        for line in (f"{phase} {'+' * round(20 * stress)}", " ", " ", " "):
            self.game.send_game_command(f'echo "{line}"')


def name_of(monster):
    return f"{monster.name} {monster.id}"
