"""A result's optional rating and time never cost the round."""

import json

import pytest

from sparring.server.schemas import Rating, Report

SECONDS = 1_772_366_400


def report(**fields):
    return Report.model_validate_json(json.dumps({"duration": 3, "outcome": "won", "margin": 0.4} | fields))


@pytest.mark.parametrize(
    ("given", "rating"),
    [(0.5, 0.5), (True, 1), (False, 0), (4, None), (-1, None), ("good", None), ({}, None)],
)
def test_a_rating(given, rating):
    result = report(rating=given).result()
    assert (result.rating, result.margin) == (rating, 0.4)


def test_a_later_rating_may_be_a_thumb_too():
    assert Rating(rating=True).rating == 1


@pytest.mark.parametrize(
    "given", [*(SECONDS * 1000**power for power in range(4)), "2026-03-01T13:00:00+01:00"]
)
def test_a_time_in_any_unit(given):
    assert report(played_at=given).played_at == SECONDS


@pytest.mark.parametrize("given", ["noon", "2026-03-01 12:00", "", True, [], 10**400, -1e300])
def test_an_unusable_time_is_ignored(given):
    assert report(played_at=given).played_at is None
