"""Dodge the drones for 20 seconds: python dodge.py [URL]. The four numbered lines are all Sparring asks.

With --waves it lasts two minutes, and the drones come in waves. The lines marked "Pacing" do that.
"""

import argparse
from pathlib import Path

import pygame
from rules import HEADINGS, HEIGHT, RADIUS, STEP, WIDTH, Round
from sparring_client import Client, StressMeter
from wave_rules import CROWD, WaveRound

HERE = Path(__file__).parent
BANNER = 40  # pixels above the arena
NIGHT, INK, GOLD, CORAL = "#0c0e21", "#eef0ff", "#ffc94d", "#ff7d8a"
PHASES = {"building": GOLD, "peak": CORAL, "fading": "#b79cff", "resting": "#6fb4ff", "steady": INK}


def action_of(keys):
    wish = complex(keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], keys[pygame.K_DOWN] - keys[pygame.K_UP])
    return min(HEADINGS, key=lambda action: abs(HEADINGS[action] - wish))


def draw(screen, round, share):
    """Everybody glides through the latest step, of which this share has passed."""
    pygame.draw.rect(screen, "#171a36", (0, BANNER, WIDTH, HEIGHT))
    before, now = round.places[-2:]
    places = [new + (1 - share) * (before.get(name, new) - new) + BANNER * 1j for name, new in now.items()]
    player, *drones = [pygame.Vector2(place.real, place.imag) for place in places]
    for drone in drones:
        pygame.draw.rect(screen, CORAL, (drone - (RADIUS, RADIUS), (2 * RADIUS,) * 2), border_radius=5)
    pygame.draw.circle(screen, GOLD, player, RADIUS, width=3 * (round.steps < round.safe_until))
    seconds = (round.all_steps - round.steps) * STEP
    write(screen, f"{seconds:.0f} seconds to go, {round.hearts} of {round.all_hearts} hearts", 22)


def draw_phase(screen, phase, stress):
    """Its name, and in its colour a bar that is as long as the stress is high."""
    screen.blit(pygame.font.Font(None, 26).render(phase.capitalize(), True, PHASES[phase]), (12, 13))
    pygame.draw.rect(screen, PHASES[phase], (0, BANNER - 4, stress * WIDTH, 4))


def write(screen, text, y):
    image = pygame.font.Font(None, 26).render(text, True, INK, wraplength=700)
    screen.blit(image, image.get_rect(center=(WIDTH // 2, y)))


def frames(screen):
    """Yields the seconds since the last frame and the keys that are down, until the window is closed."""
    clock = pygame.time.Clock()
    while not any(event.type == pygame.QUIT for event in pygame.event.get()):
        screen.fill(NIGHT)
        yield min(clock.tick(60) / 1000, STEP), pygame.key.get_pressed()
        pygame.display.flip()


def main(url=None, waves=False):
    pygame.init()
    pygame.display.set_caption("Dodge")
    screen = pygame.display.set_mode((WIDTH, BANNER + HEIGHT))
    game, ladder = ("dodge-waves", "waves-ladder.json") if waves else ("dodge", "ladder.json")
    client = Client(game, "me", ladder=HERE / ladder, url=url)  # 1. Say who is playing.
    coming, round, headline = client.next_round(), None, "Dodge the drones with the arrow keys."  # 2. Ask.
    for seconds, keys in frames(screen):
        if not round and coming.done():
            setup = coming.result()  # 3. Use the setup once it is there.
            for line, text in enumerate([headline, setup["reason"], "Press space to play."]):
                write(screen, text, 240 + 60 * line)
            if keys[pygame.K_SPACE]:
                round, decisions, time = (WaveRound if waves else Round)(setup, setup.get("seed")), [], 0
                meter = StressMeter(crowd=CROWD)  # Pacing: a ready measure of stress.
        elif round:
            time += seconds
            if time >= round.steps * STEP:
                if waves:
                    stress = meter.update(round.time, **round.pressure())  # Pacing: how hard is it now?
                    round.knobs = client.pace(setup, round.time, stress)  # Pacing: the knobs for now.
                decisions.append({"chosen": action_of(keys), "inputs": round.player_inputs()})
                round.advance(action_of(keys))
            draw(screen, round, time / STEP - round.steps + 1)
            if waves:
                draw_phase(screen, client.phase(setup), stress)  # Pacing: for music, drops or a banner.
            if round.outcome:
                # 4. Say how it went, and ask again.
                client.report(setup, **round.result(), decisions=decisions, trace=round.trace())
                headline = "You made it!" if round.hearts else "Caught!"
                coming, round = client.next_round(), None
    pygame.quit()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Dodge the drones with the arrow keys.")
    parser.add_argument("url", nargs="?", help="of `sparring serve`; without it, the shipped ladder adapts")
    parser.add_argument("--waves", action="store_true", help="two minutes, in which drones come in waves")
    main(**vars(parser.parse_args()))
