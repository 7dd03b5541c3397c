"""What the groups chapters find beyond the paper."""

import pandas as pd

from signalbook.claims import Finding
from signalbook.estimates import difference, mean, points
from signalbook.groups import analysis
from signalbook.groups.game import HYBRID
from signalbook.study import Study


def size_not_structure(study: Study) -> str:
    steps = analysis.by_step(study.table("baseline", "diffusion"))
    first = steps[steps["step"] == 1]
    raw, matched = analysis.hybrid_gap(first, "informed"), analysis.matched_gap(first, 1)
    left = matched.versus(0, "a lead remains", "it is a lag instead", "no lead can be detected")
    return (
        f"After one step, news has reached {points(raw, '.1f')} more of a hybrid group than "
        f"of a homogeneous one. Between groups of the same size {left}: {points(matched)}."
    )


def conflict(study: Study) -> str:
    runs = study.runs("conflict")
    success = {level: mean(rows) for level, rows in runs.groupby("conflict")["success"]}

    def last(holds: pd.Series) -> str:
        shares = {level: mean(rows) for level, rows in holds.groupby(runs["conflict"])}
        kept = [level for level, share in shares.items() if share.value > 0.5]
        if not kept:
            return "at no level of conflict"
        return f"up to a conflict of {max(kept):g} (there, in {shares[max(kept)]:.0%})"

    return (
        f"Most runs have a signalling group {last(runs['n_systems'] > 0)}, "
        f"and a hybrid group {last(runs['has_hybrid'])}. The chance of the right action is "
        f"{success[0.45]:.0%} at a conflict of 0.45, and {success[0.6]:.0%} at 0.6."
    )


def detection(study: Study) -> str:
    brief, long = (analysis.detection_scores(study, gap).iloc[-1] for gap in (1, 1000))
    return (
        f"From {long.seen} visits of each agent, seen 1,000 rounds apart, bipartite structure "
        f"finds {long.recall:.0%} of hybrid agents, and {long.precision:.0%} of those flagged are "
        f"hybrid. From as many consecutive visits, {brief.precision:.0%} are."
    )


def four_states(study: Study) -> str:
    def against_count(states: int) -> str:
        share, counted = (
            analysis.separating_hybrids(study, states),
            analysis.counted_shares(states)["systems"],
        )
        fit = share.versus(counted, "above", "below", "compatible with")
        return f"{share:.0%}, {fit} the paper's count of {counted:.0%}"

    pooling = mean(study.runs("states", states=4)["pooling_share"])
    return (
        f"With four states, {pooling:.0%} of agents still pool, and the hybrid share of the rest "
        f"is {against_count(4)}. With two states it is {against_count(2)}."
    )


def eavesdropper(study: Study) -> str:
    two, three, four = (analysis.overheard(study, states, HYBRID) for states in (2, 3, 4))
    return (
        f"A hybrid group's signal tells an eavesdropper {two:.2f} bits of 1 with two states, "
        f"{three:.2f} of 1.58 with three, and {four:.2f} of 2 with four."
    )


def shape(study: Study) -> str:
    def hybrids(name: str, learning: str) -> pd.Series:
        return study.runs("shape", f"{name}, learning {learning}")["hybrid_share"]

    learning = difference(hybrids("complete", "on"), hybrids("complete", "off"))
    bipartite = mean(hybrids("complete bipartite", "off"))
    gain = difference(hybrids("complete bipartite", "off"), hybrids("complete", "off"))
    enough = gain.versus(0, "Shape alone is enough", "Shape hinders", "Shape has no clear effect")
    return (
        f"{enough}: with no network learning, {bipartite:.0%} of agents are hybrid on a complete "
        f"bipartite graph and {mean(hybrids('complete', 'off')):.0%} on a complete one. "
        f"On the complete graph, learning adds {learning:.0%}."
    )


def scaling(study: Study) -> str:
    runs = analysis.scaling_runs(study).groupby("agents")["hybrid_share"]
    few, usual, many = (runs.get_group(agents) for agents in (10, 100, 10_000))
    change = difference(many, usual).versus(
        0, "more than", "less than", "not clearly different from"
    )
    return (
        f"Hybrids are {mean(few):.0%} of 10 agents and {mean(many):.0%} of 10,000, "
        f"{change} the {mean(usual):.0%} of 100."
    )


FINDINGS = (
    Finding(
        "size",
        "Do hybrid groups spread news faster at first?",
        size_not_structure,
        "robustness",
        headline=True,
    ),
    Finding("conflict", "How much conflict of interest can signalling groups bear?", conflict),
    Finding("detection", "Can visits alone reveal a hybrid group?", detection),
    Finding("four", "Does counting predict the hybrid share with four states?", four_states),
    Finding("eavesdropper", "Are hybrid groups always safe from eavesdroppers?", eavesdropper),
    Finding("shape", "Is it the network's learning or its shape that makes hybrids?", shape),
    Finding("scaling", "Do hybrids survive in large populations?", scaling),
)
