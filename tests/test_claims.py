import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from signalbook import registry
from signalbook.claims import VERDICTS, Range, Value, verdict
from signalbook.estimates import Estimate
from tests.processes import succeed


def around(value, reach=0.02, runs=100):
    return Estimate(value, value - reach, value + reach, runs)


@pytest.mark.parametrize(
    ("published", "ours", "expected"),
    [
        (Value(0.87), around(0.86), "reproduced"),
        (Value(0.87), around(0.845), "not reproduced"),
        (Value(0.87, rounding=0.01), around(0.845), "reproduced"),
        (Value(0.87, runs=100), around(0.845), "reproduced"),
        (Value(0.87, runs=100), around(0.84), "not reproduced"),
        (Value(0.87, null=0.5), around(0.6), "partly"),
        (Value(0.87, null=0.5), around(0.51), "not reproduced"),
        (Value(0.01, null=0.1), around(0.05), "partly"),
        (Value(0.87), around(0.87, 0.06), "inconclusive"),
        (Value(0.87), Estimate(), "inconclusive"),
        (Range(low=0), around(0.03), "reproduced"),
        (Range(low=0), around(0.01), "not reproduced"),
        (Range(0.8, 0.9), around(0.89), "not reproduced"),
        (Range(high=0.01, null=0.1), around(0.05), "partly"),
        (None, around(0.5), "not testable"),
    ],
)
def test_the_rule(published, ours, expected):
    assert verdict(published, 0.1, ours) == expected


def test_a_published_value_shows_only_its_own_digits():
    shown = [Value(0.87, 0.005), Value(0.39, 0.0005), Value(0.875, 0.005), Value(0.87)]
    shown += [Range(0.8, 0.905), Range(low=0), Range(high=-0.1)]
    assert [one.describe(".2%") for one in shown] == [
        "87%",
        "39.0%",
        "87.5%",
        "87%",
        "80% to 90.5%",
        "above 0%",
        "below −10%",
    ]


@given(st.floats(-1, 1), st.floats(0.051, 10))
def test_a_wide_interval_never_passes(value, reach):
    assert verdict(Value(0.0), 0.1, around(value, reach)) == "inconclusive"


def test_the_scorecard_comes_from_the_shipped_results(store):
    card = json.loads(succeed("signalbook", "claims", "--json"))
    names = {
        "id",
        "model",
        "source",
        "statement",
        "published",
        "estimate",
        "low",
        "high",
        "verdict",
    }
    assert all(names <= claim.keys() and claim["verdict"] in VERDICTS for claim in card)
    assert len({claim["id"] for claim in card}) == len(card)
    assert {claim["model"] for claim in card} == set(registry.MODELS)
    assert not store.exists()
