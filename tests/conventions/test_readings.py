"""The default reading is the one that the book's criterion picks from the shipped runs."""

import numpy as np

from signalbook import conventions
from signalbook.conventions import analysis, readings
from signalbook.conventions.readings import FINALISTS, SHORTLIST
from signalbook.study import Study


def test_the_shortlist_is_the_six_of_least_misfit():
    assert set(analysis.screened(Study("conventions"))["misfit"].nsmallest(6).index) == set(
        SHORTLIST
    )


def test_the_default_is_the_best_finalist():
    best = readings.fit(Study("conventions").runs("finalists")).index[0]
    assert conventions.Params(**FINALISTS[best]) == conventions.Params()


def test_the_factorial_keeps_rules_apart_from_each_other_and_from_pairs():
    design = list(readings.factorial().values())[:32]
    signs = np.array(
        [
            [2 * (row[name] == sides[0]) - 1 for name, sides in readings.RULES.items()]
            for row in design
        ]
    )
    np.testing.assert_array_equal(signs.T @ signs, 32 * np.eye(len(readings.RULES)))
    assert not np.einsum("ra,rb,rc->abc", signs, signs, signs).any()
