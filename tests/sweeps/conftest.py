import pytest

from tests import toy


@pytest.fixture(autouse=True)
def simulated():
    """How often each run of the toy model has been simulated in this test."""
    toy.SIMULATED.clear()
    yield toy.SIMULATED
    toy.register()
