"""Statistics over runs, shared by the claims, the findings and the chapters."""

import warnings
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats

from signalbook.estimates import Estimate, bootstrap, mean, ratio
from signalbook.groups.game import HOMOGENEOUS, HYBRID
from signalbook.study import Study, sample_size

REGRESSION_STEPS = 10  # Table S2 lists ten steps after its reference
SQUEEZE = 0.025  # keeps the logit of 0 and 1 finite; chosen by fit to Table S2
# With even links a minority can never count as settled, so "one group" must ask for everybody.
UNITED = "(n_systems == 1) & (settled_share == 1)"
PAPER_FORMULA = "logit ~ (hybrid + second) * C(step) + size"

size_of = partial(sample_size, length="rounds")


def by_run(groups: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Each run's mean of a measure over its homogeneous groups and its hybrid ones, by size."""
    weighted = groups.assign(part=groups[measure].astype(float) * groups["size"])
    sums = weighted.groupby(["seed", "kind"])[["part", "size"]].sum()
    return (sums["part"] / sums["size"]).unstack().reindex(columns=[HOMOGENEOUS, HYBRID])


def hybrid_gap(groups: pd.DataFrame, measure: str) -> Estimate:
    """Hybrid minus homogeneous, within the runs that have both."""
    means = by_run(groups, measure)
    return mean(means[HYBRID] - means[HOMOGENEOUS])


def curves(diffusion: pd.DataFrame, squeeze: float = SQUEEZE) -> pd.DataFrame:
    """The `diffusion` table's signalling groups, with a row for each step."""
    groups = diffusion[diffusion["kind"].isin([HOMOGENEOUS, HYBRID])]
    long = groups.explode("informed").astype({"informed": float})
    return long.assign(
        step=long.groupby(level=0).cumcount(),
        hybrid=(long["kind"] == HYBRID).astype(int),
        second=(long["system"] == "S2R2").astype(int),
        logit=np.log((share := squeeze + (1 - 2 * squeeze) * long["informed"]) / (1 - share)),
    ).reset_index(drop=True)


def regress(formula: str, steps: pd.DataFrame) -> dict[str, Estimate]:
    """Least squares with errors clustered by run: each term, "R2" and "rows".

    The result is empty unless each kind of group occurs in several runs.
    """
    steps = steps[steps["step"] <= REGRESSION_STEPS]
    kinds = steps.groupby(["hybrid", "second"])["seed"].nunique()
    if len(kinds) < 3 or kinds.min() < 3:
        return {}
    # A step at which every group is fully informed has no variance, which statsmodels warns of.
    with warnings.catch_warnings(action="ignore"):
        fit = smf.ols(formula, steps).fit(cov_type="cluster", cov_kwds={"groups": steps["seed"]})
        bounds, runs = fit.conf_int(), steps["seed"].nunique()
    terms = {
        term: Estimate(value, bounds[0][term], bounds[1][term], runs)
        for term, value in fit.params.items()
    }
    spread = (steps["logit"] - steps["logit"].mean()) ** 2
    explained = pd.DataFrame({"part": spread - fit.resid**2, "all": spread}).groupby(steps["seed"])
    sums = explained.sum()
    return terms | {"R2": ratio(sums["part"], sums["all"]), "rows": mean(1000.0 * explained.size())}


def hybrid_terms(fit: dict[str, Estimate]) -> dict[int, Estimate]:
    steps = range(1, REGRESSION_STEPS + 1)
    return {step: fit.get(f"hybrid:C(step)[T.{step}]", Estimate()) for step in steps}


@lru_cache(1)
def diffusion_fit(study: Study) -> dict[str, Estimate]:
    return regress(PAPER_FORMULA, curves(study.table("baseline", "diffusion")))


def matched_gap(steps: pd.DataFrame, step: int, measure: str = "informed") -> Estimate:
    """A measure of hybrid groups, minus that in homogeneous groups of just the same size."""
    now = steps[steps["step"] == step]
    both = now[now.groupby("size")["hybrid"].transform("nunique") == 2]
    if both["size"].nunique() < 2 or len(both) < both["size"].nunique() + 5:
        return Estimate()
    with warnings.catch_warnings(action="ignore"):
        model = smf.ols(f"{measure} ~ hybrid + C(size)", both)
        fit = model.fit(cov_type="cluster", cov_kwds={"groups": both["seed"]})
        low, high = fit.conf_int().loc["hybrid"]
    return Estimate(fit.params["hybrid"], low, high, both["seed"].nunique())


def chi_squared(first: float, second: float, runs: int = 100) -> float:
    """Yates's χ² for two shares, each of this many runs."""
    table = runs * np.array([[first, 1 - first], [second, 1 - second]])
    return float(stats.chi2_contingency(table).statistic) if table.sum(0).all() else 0.0


def chi_squared_of_100(first: Any, second: Any) -> Estimate:
    """The χ² that the paper's 100 runs of each condition would give, at our shares."""
    return bootstrap(lambda one, two: chi_squared(one.mean(), two.mean()), first, second)


def slope(frame: pd.DataFrame, x: str, y: str) -> Estimate:
    """The slope of y on x within runs: pooled, after taking out each run's means."""
    centred = frame[[x, y]].astype(float) - frame.groupby("seed")[[x, y]].transform("mean")
    products = pd.DataFrame({"xy": centred[x] * centred[y], "xx": centred[x] ** 2})
    sums = products.groupby(frame["seed"]).sum().query("xx > 0")
    return ratio(sums["xy"], sums["xx"])


def newcomers(study: Study) -> pd.DataFrame:
    """Each newcomer's choice, and how far it lies above the hybrids' share of the population."""
    runs = study.runs("newcomers")
    share = runs["seeded_hybrid"] / (runs["agents"] - 1)
    joined = runs["naive_hybrid_share"] > 0.5
    rivals = np.where(runs["seeded_s2r2"] > 0, 2, 1)
    return runs.assign(share=share, joined=joined, excess=joined - share, rivals=rivals)


def excess(study: Study, rivals: int, *speeds: float) -> pd.Series:
    """For each seed, the newcomers' excess choice of hybrids, averaged over population shares."""
    runs = newcomers(study)
    chosen = runs[(runs["rivals"] == rivals) & runs["network_speed"].isin(speeds)]
    return chosen.groupby("seed")["excess"].mean()


def strategy_first(study: Study, definition: str) -> Estimate:
    rows = study.table("settling", "settling").query("definition == @definition")
    return ratio(rows["strategy_first"], rows["strategy_first"] + rows["partner_first"])
