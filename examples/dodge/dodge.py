"""Dodge the drones for 20 seconds: python dodge.py [URL]. The four numbered lines are all Sparring asks."""

import random
import sys
from pathlib import Path

import pygame
from pygame import Vector2

HERE = Path(__file__).parent
sys.path.append(str(HERE / "../../clients/python"))  # in your game, copy the file instead

from sparring_client import Client  # noqa: E402

ARENA = pygame.Rect(0, 40, 800, 560)
SECONDS, HEARTS, SPEED, RADIUS = 20, 3, 260, 12
TURNING = {"drifting": 1.0, "sharp": 3.5}
NIGHT, INK, GOLD, CORAL = "#0c0e21", "#eef0ff", "#ffc94d", "#ff7d8a"


class Round:
    def __init__(self, knobs):
        self.knobs = knobs
        self.player = Vector2(ARENA.center)
        self.time = 0
        self.hearts = HEARTS
        self.safe_until = 0
        places = [
            self.player + Vector2(420, 0).rotate(random.uniform(0, 360)) for _ in range(knobs["drones"])
        ]
        self.drones = [(place, Vector2(), random.uniform(0, 1)) for place in places]

    def advance(self, heading, seconds):
        self.time += seconds
        self.player += heading * SPEED * seconds
        self.player.x = min(max(self.player.x, ARENA.left + RADIUS), ARENA.right - RADIUS)
        self.player.y = min(max(self.player.y, ARENA.top + RADIUS), ARENA.bottom - RADIUS)
        for place, velocity, foresight in self.drones:
            wish = unit(self.player + heading * SPEED * foresight - place) * self.knobs["drone_speed"]
            velocity += (wish - velocity) * TURNING[self.knobs["steering"]] * seconds
            for other, _, _ in self.drones:
                place += unit(place - other) * 60 * seconds * (place.distance_to(other) < 4 * RADIUS)
            place += velocity * seconds
            if place.distance_to(self.player) < 2 * RADIUS and self.time > self.safe_until:
                self.hearts, self.safe_until = self.hearts - 1, self.time + 1

    @property
    def outcome(self):
        return "caught" if not self.hearts else "won" if self.time >= SECONDS else None

    def draw(self, screen):
        for place, _, _ in self.drones:
            pygame.draw.rect(screen, CORAL, (place - (RADIUS, RADIUS), (2 * RADIUS,) * 2), border_radius=5)
        pygame.draw.circle(screen, GOLD, self.player, RADIUS, width=3 * (self.time < self.safe_until))
        write(screen, f"{SECONDS - self.time:.0f} seconds to go, {self.hearts} of {HEARTS} hearts", 22)


def unit(vector):
    return vector.normalize() if vector else vector


def write(screen, text, y):
    image = pygame.font.Font(None, 26).render(text, True, INK, wraplength=700)
    screen.blit(image, image.get_rect(center=(ARENA.centerx, y)))


def main(url=None):
    pygame.init()
    pygame.display.set_caption("Dodge")
    screen, clock = pygame.display.set_mode(ARENA.bottomright), pygame.time.Clock()
    client = Client("dodge", "me", ladder=HERE / "ladder.json", url=url)  # 1. Say who is playing.
    coming, round, headline = client.next_round(), None, "Dodge the drones with the arrow keys."  # 2. Ask.
    while not any(event.type == pygame.QUIT for event in pygame.event.get()):
        seconds, keys = min(clock.tick(60) / 1000, 0.05), pygame.key.get_pressed()
        screen.fill(NIGHT)
        if round:
            heading = Vector2(
                keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], keys[pygame.K_DOWN] - keys[pygame.K_UP]
            )
            round.advance(unit(heading), seconds)
            round.draw(screen)
            if round.outcome:
                # 4. Say how it went, and ask again.
                client.report(coming.result(), round.time, round.outcome, margin=round.hearts / HEARTS)
                coming, round, headline = (
                    client.next_round(),
                    None,
                    "You made it!" if round.hearts else "Caught!",
                )
        elif coming.done():
            setup = coming.result()  # 3. Use the setup once it is there.
            for line, text in enumerate([headline, setup["reason"], "Press space to play."]):
                write(screen, text, 240 + 60 * line)
            if keys[pygame.K_SPACE]:
                round = Round(setup["knobs"])
        pygame.display.flip()
    pygame.quit()


if __name__ == "__main__":
    main(*sys.argv[1:])
