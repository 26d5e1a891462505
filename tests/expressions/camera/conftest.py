import pytest

from fixtures.harness import serving_card


@pytest.fixture
def served(face_data):
    with serving_card(face_data) as address_and_requests:
        yield address_and_requests


@pytest.fixture
def address(served):
    return served[0]
