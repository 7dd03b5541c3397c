"""Studies of many stored agents at once: mixed pairs, and a map of their behaviour."""

from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
from minisom import MiniSom
from scipy.spatial.distance import cdist

from signalbook.alarms import analysis
from signalbook.alarms.ablation import FRESH_TRIALS
from signalbook.alarms.play import survival
from signalbook.alarms.profiling import MAIN
from signalbook.estimates import Estimate, mean
from signalbook.study import Study

MAP_SIDE = 7


def cross_play(study: Study, experiment: str) -> pd.DataFrame:
    """Survival of pairs from two runs, on fresh trials, beside the mean of their own clonal pairs.

    Agents pair off in order of seed. Within a pairing of strategies none is used twice.
    A pair has the `same_code` if both call more for the same predator.
    """
    agents, frame = (
        analysis.stored_agents(study, experiment),
        analysis.agents(study, experiment, "fresh"),
    )
    code, rows = np.sign(analysis.reference(study.table(experiment, "profiles"))), []
    for kinds in combinations_with_replacement(MAIN, 2):
        first, second = (np.flatnonzero(frame["strategy"] == kind) for kind in kinds)
        if kinds[0] == kinds[1]:
            first, second = first[::2], first[1::2]
        for pair in zip(first, second, strict=False):
            host, genomes = agents[pair[0]], np.stack([agents[one].genome for one in pair])
            mixed = survival(host.params, genomes, *host.trials(FRESH_TRIALS), np.arange(2)).mean()
            alike = code[pair[0]] == code[pair[1]]
            rows.append((*kinds, alike, mixed, frame.loc[list(pair), "Full"].mean()))
    return pd.DataFrame(rows, columns=["first", "second", "same_code", "mixed", "clonal"])


def behaviour_map(points: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """A self-organising map of some agents' features: its U-matrix, and each agent's cell."""
    if not len(points):
        return np.zeros((MAP_SIDE, MAP_SIDE)), np.zeros((0, 2), int)
    data = points.to_numpy()
    som = MiniSom(MAP_SIDE, MAP_SIDE, data.shape[1], sigma=2, random_seed=0)
    som.train(data, 5000, random_order=True)
    return som.distance_map(scaling="mean"), np.array([som.winner(one) for one in data])


def silhouette(points: pd.DataFrame, first: np.ndarray, second: np.ndarray) -> Estimate:
    """Rousseeuw's silhouette of two groups, given as masks: 1 is apart, and 0 is intermingled."""
    if min(first.sum(), second.sum()) < 2:
        return Estimate()
    widths = []
    for own, other in ((first, second), (second, first)):
        near = cdist(points[own], points[own]).sum(1) / (own.sum() - 1)
        far = cdist(points[own], points[other]).mean(1)
        widths.append((far - near) / np.maximum(near, far).clip(1e-12))
    return mean(np.concatenate(widths))
