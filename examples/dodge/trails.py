"""Draw how the script and some tiers fly against one bot: python trails.py REPERTOIRE.json PICTURE.png."""

import json
import sys
from pathlib import Path

import pygame
from dodge import CORAL, GOLD, INK, NIGHT
from headless import ACTIONS, Bot
from rules import HEIGHT, STEP, WIDTH, Round

KNOBS = {"drone_speed": 180, "drones": 4, "steering": "drifting"}
FRAMES, STEPS, SHRINK, CAPTION = 5, 20, 3, 30  # a frame shows the trails of this many steps
FRAME = pygame.Rect(0, 0, WIDTH // SHRINK + 6, HEIGHT // SHRINK + CAPTION)


def draw_strip(strip, caption, brain):
    round, bot = Round({"knobs": KNOBS, "brains": {"drone1": brain}}, seed=1), Bot(1, skill=0.7, delay=1)
    while not round.outcome:
        round.advance(bot.decide(round.player_inputs(), ACTIONS))
    caption += f". The bot {'won' if round.hearts else 'was caught'} at {round.steps * STEP:.0f} s."
    strip.blit(pygame.font.Font(None, 22).render(caption, True, INK), (4, 10))
    for frame in range(min(FRAMES, round.steps // STEPS)):
        arena = strip.subsurface(frame * FRAME.width + 3, CAPTION, WIDTH // SHRINK, HEIGHT // SHRINK)
        arena.fill(NIGHT)
        moments = round.places[frame * STEPS :][: STEPS + 1]
        for actor in moments[0]:
            points = [(places[actor].real / SHRINK, places[actor].imag / SHRINK) for places in moments]
            colour = GOLD if actor == "player" else CORAL
            pygame.draw.aalines(arena, colour, False, points)
            pygame.draw.circle(arena, colour, points[-1], 4)


def main(repertoire, picture):
    tiers = json.loads(Path(repertoire).read_text())["tiers"]
    strips = {"The script": "hunt"}
    for index in (1, len(tiers) // 2, len(tiers) - 2):
        for letter, one in zip("ab", tiers[index], strict=False):
            strips[f"Tier {index + 1}{letter}, which catches {one['difficulty']:.0%}"] = one["brains"][
                "drone1"
            ]
    pygame.font.init()
    sheet = pygame.Surface((FRAMES * FRAME.width, len(strips) * FRAME.height + 3))
    sheet.fill("#2a2d4a")
    for row, (caption, brain) in enumerate(strips.items()):
        draw_strip(sheet.subsurface(0, row * FRAME.height, sheet.width, FRAME.height), caption, brain)
    pygame.image.save(sheet, picture)


if __name__ == "__main__":
    main(*sys.argv[1:])
