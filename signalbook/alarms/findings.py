"""What the alarms chapters find beyond the paper."""

import numpy as np

from signalbook.alarms import analysis, clusters, paper
from signalbook.alarms.analysis import of
from signalbook.alarms.measures import UNSELECTED
from signalbook.alarms.profiling import ALARM, MAIN, REGULATORY, SAFETY
from signalbook.claims import Finding
from signalbook.estimates import Estimate, bootstrap, difference, mean, number, ratio
from signalbook.study import Study

SPECIFIC = 0.25  # halfway to calling for one predator in one cover only


def readings(study: Study) -> str:
    fits = analysis.classifier_fits(study).dropna()
    safety, regulatory = (fits[f"{one} NoSelf"] for one in (SAFETY, REGULATORY))
    frame = analysis.agents(study, "controls")
    lead = difference(*(of(frame, one, "NoSelf") for one in (SAFETY, REGULATORY)))
    return (
        f"Without self-hearing, safety callers outlive self-regulatory ones under "
        f"{(safety > regulatory).sum()} of {len(fits)} readings of the classifier; under ours, by "
        f"{lead:.2f}. Self-regulatory survival runs from {number(regulatory.min(), '.2f')} to "
        f"{number(regulatory.max(), '.2f')} with the reading, where the paper has "
        f"{paper.SURVIVAL[2, 0]:.2f}."
    )


def generalisation(study: Study) -> str:
    controls = study.table("controls", "controls")
    fresh = analysis.agents(study, "controls", "fresh")
    return (
        f"On as many new trials as they trained on, {mean(controls['fresh_fitness'] == 1):.0%} of "
        f"the selected alarm-calling pairs are perfect. Their mean survival on new trials is "
        f"{mean(fresh['Full']):.2f}."
    )


def reference(study: Study) -> str:
    frame = analysis.agents(study, "controls")
    frame["specific"] = abs(analysis.reference(study.table("controls", "profiles"))) > SPECIFIC
    return (
        f"In {mean(frame['specific']):.0%} of the selected agents, calling depends on which cover "
        f"is safe, which the paper's profiling averages away. That includes "
        f"{mean(of(frame, SAFETY, 'specific')):.0%} of the safety callers."
    )


def feedback(study: Study) -> str:
    rows = analysis.with_strategy(study, "controls", "controls")
    rows = rows[rows["strategy"] == REGULATORY]
    constant, playback = (
        ratio(rows[one] - rows["silence"], rows["own_call"] - rows["silence"])
        for one in ("constant", "playback")
    )
    rest = mean(rows["own_call"] - rows["constant"])
    need = rest.versus(0, "is better still", "is worse", "is not clearly different")
    return (
        f"A steady hum in place of its own call gives a self-regulatory caller back {constant:.0%} "
        f"of what it loses without self-hearing, and a recording from another trial "
        f"{playback:.0%}. "
        f"Against the hum, its own live call {need}: {rest:+.2f} in survival."
    )


def stability(study: Study) -> str:
    frame = analysis.agents(study, "stable")
    lead = difference(*(of(frame, one, "NoSelf") for one in (SAFETY, REGULATORY)))
    return (
        f"The Euler steps of {mean(study.table('controls', 'controls')['diverges']):.0%} of the "
        f"selected agents diverge. With time constants kept positive, "
        f"{mean(study.runs('stable')['perfect']):.0%} of runs are perfect, and without "
        f"self-hearing safety callers lead self-regulatory ones by {lead:.2f} in survival."
    )


def memory(study: Study) -> str:
    rows = analysis.competent(study.runs("neurons"))
    slope = bootstrap(
        lambda x, y: np.cov(x, y)[0, 1] / x.var(ddof=1),
        np.log2(rows["neurons"]),
        rows["reliance"],
        paired=True,
    )
    few, many = (mean(rows.loc[rows["neurons"] == one, "reliance"]) for one in (2, 20))
    trend = slope.versus(0, "grows", "shrinks", "shows no clear trend")
    return (
        f"Where partners are inaudible, self-hearing adds {few:.2f} to the survival of agents "
        f"with 2 neurons and {many:.2f} with 20. Reliance on it {trend} with size: "
        f"{slope:+.3f} for each doubling."
    )


def _harm(study: Study, impairment: str, level: float, strategy: str) -> np.ndarray:
    """The survival that each agent of a strategy loses."""
    rows = analysis.with_strategy(study, "probes", "impairments")
    rows = rows[rows["strategy"] == strategy].set_index("seed")
    impaired = rows[(rows["impairment"] == impairment) & (rows["level"] == level)]
    return (rows.loc[rows["impairment"] == "none", "survival"] - impaired["survival"]).to_numpy()


def fidelity(study: Study) -> str:
    late, faint = (
        mean(_harm(study, kind, level, REGULATORY))
        for kind, level in (("delay", 20), ("attenuation", 0.5))
    )
    return (
        f"Hearing itself 20 steps late costs a self-regulatory caller {late:.2f} in survival. "
        f"Hearing itself at half volume costs it {faint:.2f}."
    )


def masking(study: Study) -> str:
    quiet, loud = (
        difference(*(_harm(study, kind, 0.5, one) for one in (REGULATORY, SAFETY)))
        for kind in ("masking", "loud masking")
    )

    def worse(gap: Estimate) -> str:
        more = gap.versus(0, "more than", "less than", "not clearly more or less than")
        return f"self-regulatory callers {more} safety callers ({gap:+.2f} in survival lost)"

    return (
        f"Noise that silences half of all calls hurts {worse(quiet)}. "
        f"Noise that sounds like a call hurts {worse(loud)}."
    )


def mixed(study: Study) -> str:
    pairs = analysis.cross_play(study, "probes")
    pairs = pairs[pairs["first"] == pairs["second"]]  # so that no agent counts twice
    alike, unlike = (mean(pairs.loc[pairs["same_code"] == one, "mixed"]) for one in (True, False))
    return (
        f"Two agents with the same strategy from different runs survive {alike:.2f} of attacks if "
        f"they call more for the same predator, and {unlike:.2f} if not. With their own clones "
        f"they survive {mean(pairs['clonal']):.2f}."
    )


def _evolved(study: Study, condition: str) -> str:
    runs = analysis.hearing_runs(study)
    ours, usual = (runs.loc[runs["condition"] == one, "perfect"] for one in (condition, "paper"))
    change = difference(ours, usual).versus(0, "more than", "fewer than", "not clearly unlike")
    return (
        f"{mean(ours):.1%} of runs are perfect, "
        f"{change} the {mean(usual):.1%} with ordinary hearing"
    )


def _regulatory(study: Study, condition: str) -> str:
    strategies = study.runs("hearing", condition)["strategy"]
    share = mean(strategies[strategies != UNSELECTED] == REGULATORY)
    return f"Of their selected agents, {share:.0%} are self-regulatory."


def deaf(study: Study) -> str:
    outcome = _evolved(study, "no self-hearing")
    return f"When agents evolve unable to hear their own calls, {outcome}."


def evolved_delay(study: Study) -> str:
    return (
        f"When agents evolve hearing themselves 20 steps late, {_evolved(study, 'delay 20')}. "
        + _regulatory(study, "delay 20")
    )


def graded(study: Study) -> str:
    return (
        f"With a graded call, {_evolved(study, 'graded call')}. {_regulatory(study, 'graded call')}"
    )


def audience(study: Study) -> str:
    rates = analysis.sentinel_calling(study)
    regulatory, safety = (
        ratio(*(rates.loc[rates["strategy"] == kind, one] for one in ("NoSocial", "Full")))
        for kind in (REGULATORY, SAFETY)
    )
    lone = mean(analysis.competent(study.runs("alone"))["reliance"] > 0.1)
    return (
        f"With no audible partner, self-regulatory sentinels call {regulatory:.2f} times as much "
        f"as with one, and safety callers {safety:.2f} times. Of sentinels that evolved to escape "
        f"with nobody to hear them, {lone:.0%} lose over 0.1 in survival without their own call."
    )


def real_clusters(study: Study) -> str:
    points = clusters.features(study.table("probes", "behaviour"))
    labels = study.table("probes", "strategies")["strategy"].to_numpy(str)
    timing = clusters.silhouette(points, labels == SAFETY, np.isin(labels, MAIN[1:]))
    dependence = clusters.silhouette(points, labels == ALARM, labels == REGULATORY)
    return (
        f"On a scale where 0 is intermingled and 1 is fully apart, safety callers stand "
        f"{timing:.2f} from agents that call during threat, and alarm indicators stand "
        f"{dependence:.2f} from self-regulatory callers."
    )


FINDINGS = (
    Finding(
        "readings",
        "Does self-regulatory calling depend on how agents are classified?",
        readings,
        "robustness",
    ),
    Finding(
        "fresh", "Are perfect alarm callers perfect on new trials?", generalisation, "robustness"
    ),
    Finding("reference", "Do the alarm calls name the predator?", reference, "robustness"),
    Finding(
        "feedback",
        "Does a self-regulatory caller need its own call, or just a sound?",
        feedback,
        "robustness",
    ),
    Finding("stability", "Does self-regulation rest on unstable neurons?", stability, "robustness"),
    Finding("memory", "Is self-hearing only a memory aid for small networks?", memory),
    Finding("fidelity", "Must an agent hear itself promptly and clearly?", fidelity),
    Finding("masking", "Does masking noise hurt self-regulatory callers most?", masking),
    Finding("mixed", "Can alarm callers from different runs understand each other?", mixed),
    Finding("deaf", "Does self-hearing help alarm calls to evolve?", deaf, headline=True),
    Finding("delay", "Does self-regulation evolve when feedback is slow?", evolved_delay),
    Finding("graded", "Does a graded call change what evolves?", graded),
    Finding("audience", "Do self-regulatory callers call without an audience?", audience),
    Finding(
        "clusters",
        "Are the three calling strategies clusters, or cuts through a continuum?",
        real_clusters,
    ),
)
