"""The tutorials that follow a first adapting game do what they say, and print what they show."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from fixtures.reader import Reader, unseen_lines
from fixtures.service import Service

ROOT = Path(__file__).parents[2]


@pytest.fixture
def orchard(command):
    """The folder that the calibration tutorial leaves, less what its commands write."""
    shutil.copy(ROOT / "clients" / "python" / "sparring_client.py", command.folder)
    Reader("calibration.md", command).save_files()
    return command


def follow(reader, *, unchecked=(), **special):
    """Runs every command, or the function in `special` under one of its words. Gives all that was printed."""
    transcript = ""
    for commands, shown in reader.steps():
        printed = ""
        for words in commands:
            run = next((special[word] for word in map(_stem, words) if word in special), reader.run)
            printed += run(words)
        assert set(unseen_lines(shown, printed)) <= set(unchecked), printed
        transcript += printed
    return transcript


def _stem(word):
    return word.removesuffix(".py")


def test_calibration(command):
    """Its benchmark is cut to three seeds and rounds, which are too few for the page's verdicts."""
    reader = Reader("calibration.md", command)
    transcript = follow(
        reader,
        unchecked=[
            "plain.json cannot be told from staircase. To show a small gain, try --seeds 240.",
            "With these bots, ladder.json comes nearer to the goal than staircase.",
        ],
        benchmark=lambda words: reader.run([*words, "--seeds", "3", "--rounds", "3"]),
    )
    misses = dict(re.findall(r"^(\w+)\.json +(0\.\d+)", transcript, re.MULTILINE))
    assert float(misses["ladder"]) < float(misses["plain"])
    assert "Which knobs matter" in (command.folder / "orchard-calibration.html").read_text(encoding="utf-8")


def test_twins(orchard):
    """Its benchmark and its calibration are cut short, as they would take minutes."""
    reader, folder = Reader("twins.md", orchard), orchard.folder

    def benchmark(words):
        return reader.run([*words, "--seeds", "2", "--player", "low", "--check-rounds", "30"])

    def play(words):
        service = Service(folder, (folder / "orchard.toml").read_text(), "calibration").start()
        try:
            printed = reader.run([*words[:-1], service.url])
            assert service.ok("GET", "/v1/games/orchard/rehearsal")["simulated_rounds"] >= 100
        finally:
            service.finish()
        return printed

    transcript = follow(
        reader,
        unchecked=["With these bots, rehearsal comes nearer to the goal than staircase."],  # on two seeds
        benchmark=benchmark,
        calibrate=lambda words: reader.run([*words, "--rounds", "400"]),
        serve=lambda words: "",  # `play` starts it, on a free port
        play=play,
    )
    assert "How true twins are" in transcript


def test_pacing(orchard):
    transcript = follow(Reader("pacing.md", orchard))
    assert "BROKEN" not in transcript and "warning" not in transcript


def test_logs(command):
    shutil.copy(ROOT / "examples" / "playtest" / "playtest.csv", command.folder)
    reader = Reader("logs.md", command)
    transcript = follow(reader, interest=lambda words: reader.run(words, status=int(len(words) == 3)))
    assert transcript.count("flank less pack, over 50 rounds: +0.14") == 2


def test_a_study_is_piloted(orchard, run_study, open_page):
    reader, servers = Reader("study.md", orchard), []

    def serve(words):
        *_, file, _, data = words
        servers.append(server := run_study(orchard.folder / file, orchard.folder / data))
        return f"Participants: {server.url}\nPilots: {server.pilot_url}\nProgress: {server.progress_url}"

    def take_part(words):
        page = open_page(servers[0].pilot_url)
        page.click("#agree")
        printed = reader.run([*words[:-1], servers[0].url], rounds=12, typed=page.text_content(".code"))
        expect(page.locator("legend")).to_have_text("Which set of rounds was more fun?")
        page.get_by_role("radio").first.check()
        page.get_by_role("button", name="Continue").click()
        page.get_by_label("What made one set more fun than the other?").fill("The pace.")
        page.get_by_role("button", name="Continue").click()
        expect(page.locator("body")).to_contain_text("In one set of rounds the game adapted to you")
        assert servers[0].stop() == 0
        return printed

    follow(reader, run=serve, play_study=take_part)
    assert "The pace." in (orchard.folder / "pilot" / "participants.csv").read_text(encoding="utf-8")
