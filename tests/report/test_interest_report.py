import json

import polars as pl
import pytest
from playwright.sync_api import expect
from telemetry import recorded

import sparring

VARIANT, ACTOR = '<img src=x onerror="throw 1"> %{x} </script>', '<a href="x">{{ 7*7 }}</a>'


@pytest.fixture
def read(tmp_path, open_page):
    def report(log, **options):
        sparring.report_logs(log, out=tmp_path / "report.html", **options)
        page = open_page((tmp_path / "report.html").as_uri(), also=["data:"])
        expect(page.locator("#sensitivity svg.main-svg").last).to_be_attached()
        assert not {"nan", "NaN", "None", "undefined", "null"} & set(
            page.inner_text("body").replace(".", " ").split()
        )
        return page

    return report


def test_the_findings_come_from_the_numbers_and_names_stay_text(read):
    roaming = recorded(0, 10, rounds=24).with_columns(
        variant=pl.lit(VARIANT), player=pl.lit(ACTOR), outcome=pl.lit("caught")
    )
    penned = roaming.with_columns(
        pl.when(role="opponent").then(pl.col("x", "y") / 8).otherwise(pl.col("x", "y")),
        variant=pl.lit("penned"),
    )
    page = read(
        pl.concat([roaming, penned]).with_columns(pl.col("actor").replace("a1", ACTOR)), cell=1, tick=0.25
    )
    expect(page.locator("h1")).to_contain_text(f"“{VARIANT}” beats “penned”")
    expect(page.locator(".findings").last).to_contain_text("spend 100% of their time in a tenth of the map")
    expect(page.get_by_text("matched 69% of people's choices")).to_be_visible()
    expect(page.get_by_role("cell", name=ACTOR)).to_have_count(2)
    expect(page.locator("#scores .legendtext").first).to_have_text(VARIANT)
    assert (page.locator("body img, body a").count(), page.locator(".heatmaplayer image").count()) == (0, 4)
    scales = page.evaluate(
        "[0, 1].map((index) => document.querySelector(`#opponents${index}`)._fullData[0].zmax)"
    )
    assert scales[0] == scales[1]

    replay = page.locator(".replay").first
    before = replay.locator("canvas").screenshot()
    replay.get_by_role("button", name="Play").click()
    expect(replay.locator("output")).not_to_have_text("0")
    assert replay.locator("canvas").screenshot() != before


@pytest.mark.parametrize(
    ("log", "shown"),
    [
        (recorded(0, 10, rounds=1), "With only 1 round"),
        (recorded(0, 10, rounds=4).filter(role="player"), "With no opponents"),
        (recorded(0, 10, rounds=4).filter(role="opponent").filter(time=0), "Interest is 0.00"),
        (
            pl.DataFrame({"duration": [5.0] * 30, "variant": list("abcdefghijklmno") * 2}),
            "Only the 12 variants",
        ),
    ],
    ids=["one round", "no opponents", "no time", "equal durations"],
)
def test_thin_logs_get_a_sensible_report(read, log, shown):
    expect(read(log).get_by_text(shown).first).to_be_visible()


def test_large_numbers_on_an_axis_are_whole(read):
    page = read(pl.DataFrame({"duration": range(100_000, 2_700_000, 100_000)}))
    expect(page.locator("#lengths .xtick").last).to_have_text("2,500,000")


def test_the_command(command):
    wide = (
        recorded(0, 10, rounds=4)
        .pivot("actor", index=["round", "time"], values=["x", "y"])
        .rename({"round": "id"})
    )
    wide.write_csv(command.folder / "log.csv")
    options = ["--column", "round=ID", "--role", "a0=player", "--role", "a*=opponent"]
    (score,) = json.loads(command.output("interest", "log.csv", *options, "--html", "out.html", "--json"))
    assert f"Interest is {score['interest']:.2f}" in (command.folder / "out.html").read_text(encoding="utf-8")
    assert "also an input" in command.error("interest", ".", *options, "--html", "log.csv")
    assert "roles.a0" in command.error("interest", "log.csv", "--role", "a0=hero")
