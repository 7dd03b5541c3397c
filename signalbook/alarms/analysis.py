"""From stored tables to the paper's groups and tests. The unit is the evolved agent: one a run."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial.distance import cdist

from signalbook.alarms import paper
from signalbook.alarms.ablation import ABLATIONS
from signalbook.alarms.agent import Agent
from signalbook.alarms.measures import agents_of
from signalbook.alarms.profiling import ALARM, MAIN, REGULATORY, SAFETY, Classifier, by_input
from signalbook.alarms.search import AXES
from signalbook.estimates import Estimate, bootstrap, difference, exact, mean
from signalbook.study import Study

TESTED_ON = "training"  # the paper's Full condition scores 1.0, as only these trials guarantee


def agents(
    study: Study, experiment: str, tested_on: str = TESTED_ON, classifier: Classifier | None = None
) -> pd.DataFrame:
    """One row for each selected run: its strategy, and its survival under each ablation."""
    ablations = study.table(experiment, "ablations")
    rows = ablations[ablations["tested_on"] == tested_on].reset_index(drop=True)
    profiles = study.table(experiment, "profiles")
    return rows.assign(**(classifier or Classifier()).classify(profiles))


def with_strategy(study: Study, experiment: str, table: str) -> pd.DataFrame:
    labels = study.table(experiment, "strategies")[["seed", "timing", "dependent", "strategy"]]
    return study.table(experiment, table).merge(labels, on="seed")


def stored_agents(study: Study, experiment: str) -> list[Agent]:
    """The selected agents of an experiment with one condition, in order of seed."""
    (request,) = study.requests(experiment).values()
    params: Any = request.params
    return agents_of(params, study.table(experiment, "genomes"))


def of(frame: pd.DataFrame, group: str, column: str) -> pd.Series:
    """A column, for the agents of one strategy or of one timing."""
    return frame.loc[(frame["strategy"] == group) | (frame["timing"] == group), column]


def table_2(frame: pd.DataFrame, reported: bool = False) -> pd.DataFrame:
    """Mean survival by strategy and ablation; if `reported`, with the paper's row under each."""
    rows = []
    for strategy, values in zip(MAIN, paper.SURVIVAL, strict=True):
        ours = frame[frame["strategy"] == strategy]
        rows.append([strategy, len(ours), *(mean(ours[one]) for one in ABLATIONS)])
        rows += [["(paper)", paper.COUNTS[strategy], *map(exact, (1, *values))]] * reported
    return pd.DataFrame(rows, columns=["Strategy", "n", *ABLATIONS])


def superiority(first: Any, second: Any) -> Estimate:
    """Mann and Whitney's U as a share: the chance that one of `first` beats one of `second`."""
    return bootstrap(lambda a, b: (np.sign(a[:, None] - b).mean() + 1) / 2, first, second)


def _kruskal(*groups: np.ndarray) -> Any:
    # scipy has no answer when every value is tied.
    return stats.kruskal(*groups) if np.ptp(np.concatenate(groups)) else None


def rank_variance(groups: Sequence[Any]) -> Estimate:
    """Kruskal and Wallis's H as the share of variance in ranks that the groups explain (η²)."""

    def explained(*samples: np.ndarray) -> float:
        ranks = stats.rankdata(np.concatenate(samples))
        parts = np.split(ranks, np.cumsum([len(one) for one in samples])[:-1])
        h = sum(len(one) * (one.mean() - ranks.mean()) ** 2 for one in parts) / ranks.var(ddof=1)
        return (h - len(parts) + 1) / np.float64(len(ranks) - len(parts))

    return bootstrap(explained, *groups)


def _fisher(first: np.ndarray, second: np.ndarray) -> Any:
    return stats.fisher_exact([[one.sum(), len(one) - one.sum()] for one in (first, second)])


# The paper's tests: the column, the groups, the test, and the p-value that it reports.
TESTS: dict[str, tuple[str, tuple[str, ...], Callable[..., Any], str]] = {
    "Dependency, threat against safety (Fisher)": (
        "dependent",
        ("threat", "safety"),
        _fisher,
        "< 1e-4",
    ),
    "NoSelf across strategies (Kruskal–Wallis)": ("NoSelf", MAIN, _kruskal, "< 1e-9"),
    "NoSocial across strategies (Kruskal–Wallis)": ("NoSocial", MAIN, _kruskal, "0.52"),
    **{
        f"NoSelf, {first} against {second} (Mann–Whitney)": (
            "NoSelf",
            (first, second),
            stats.mannwhitneyu,
            reported,
        )
        for first, second, reported in (
            (SAFETY, REGULATORY, "< 1e-9"),
            (SAFETY, ALARM, "< 0.01"),
            (ALARM, REGULATORY, "< 1e-4"),
        )
    },
}


def p_values(frame: pd.DataFrame, size: int, samples: int = 101) -> pd.DataFrame:
    """Each of the paper's tests on all agents, and its median over random sets of `size`."""
    chance, rows = np.random.default_rng(0), []
    subsets = [chance.permutation(len(frame))[:size] for _ in range(samples)]
    for name, (column, groups, test, reported) in TESTS.items():
        values = frame[column].to_numpy(float)
        members = np.array([frame.index.isin(of(frame, one, column).index) for one in groups])
        found = []
        for chosen in (np.arange(len(frame)), *subsets):
            parts = [values[chosen][member[chosen]] for member in members]
            found.append(getattr(all(map(len, parts)) and test(*parts), "pvalue", np.nan))
        rows.append((name, reported, found[0], np.median(found[1:])))
    return pd.DataFrame(rows, columns=["test", "paper", "all", "subset"])


def features(behaviour: pd.DataFrame) -> pd.DataFrame:
    """Each agent's calling and stride by role and place, with and without self-hearing, as
    z-scores. The classifier sees none of these: they come from the task, not from profiling."""
    rows = behaviour[behaviour["ablation"] != "NoSocial"]
    wide = rows.pivot(
        index="seed", columns=["ablation", "role", "place"], values=["calling", "stride"]
    )
    return ((wide - wide.mean()) / wide.std()).fillna(0).astype(float)


def medoids(study: Study, experiment: str) -> dict[str, Agent]:
    """For each main strategy that occurs, the agent nearest to the rest of it in `features`."""
    behaviour = with_strategy(study, experiment, "behaviour")
    points, labels = features(behaviour), behaviour.groupby("seed")["strategy"].first()
    by_seed = {agent.seed: agent for agent in stored_agents(study, experiment)}
    groups = {name: points[labels == name] for name in MAIN if (labels == name).any()}
    return {
        name: by_seed[one.index[cdist(one, one).sum(1).argmin()]] for name, one in groups.items()
    }


def threshold_variants() -> dict[str, Classifier]:
    """Our classifier with one threshold or reading changed at a time."""
    base = Classifier()
    changes = AXES | {
        "call_change": (1, 25, 50, 100, 200),
        "movement_threshold": (0.1, 0.5, 1, 2, 10),
    }
    return {"our classifier": base} | {
        f"{name}={value}": base.replace(**{name: value})
        for name, values in changes.items()
        for value in values
        if value != getattr(base, name)
    }


def threshold_steps(study: Study, experiment: str) -> list[Estimate]:
    """The two steps down in NoSelf, from safety to alarm to self-regulatory callers, as each
    numerical threshold varies."""
    return [
        difference(*(of(frame, one, "NoSelf") for one in pair))
        for label, classifier in threshold_variants().items()
        if label.startswith(("our", "call_", "movement_threshold"))
        for frame in [agents(study, experiment, classifier=classifier)]
        for pair in (MAIN[:2], MAIN[1:])
    ]


def weakest_step(study: Study, experiment: str) -> Estimate:
    return min(threshold_steps(study, experiment), key=lambda step: step.low)


def calls_unwarned(study: Study, experiment: str, strategy: str) -> np.ndarray:
    """For each agent of a strategy, whether it also calls when there is no predator."""
    profiles, classifier = study.table(experiment, "profiles"), Classifier()
    calm = by_input(profiles, classifier.output)[:, 0, 2].mean(1)
    return calm[classifier.classify(profiles)["strategy"] == strategy] > classifier.call_threshold


def reference(profiles: pd.DataFrame) -> np.ndarray:
    """An agent's call rate when cover 0 is safe, minus that when cover 1 is."""
    calls = by_input(profiles, "calls")[:, 0] / 100
    return (calls[:, 0, 0] + calls[:, 1, 1] - calls[:, 0, 1] - calls[:, 1, 0]) / 2
