"""What the altruism chapters find beyond the paper."""

from signalbook.altruism import analysis, clusters
from signalbook.altruism.experiments import TURN
from signalbook.claims import Finding
from signalbook.estimates import Estimate, difference, mean, points
from signalbook.study import Study

SETTLED = 2 * TURN - 50  # the generation from which a changed food has had time to act


def controls(study: Study) -> str:
    true, shuffled = (
        analysis.pass_rates(study, "controls", one)["rich"] for one in ("real", "shuffled")
    )
    gap = analysis.informed(study, "slope")
    effect = gap.versus(0, "steepens", "flattens", "makes no clear difference to")
    return (
        f"Robots that evolved with shuffled kinship pass the paper's ANOVA for kin discrimination "
        f"in {shuffled:.0%} of experiments at food 1.4 and above, against {true:.0%} with true "
        f"kinship. True kinship {effect} the slope of emission on kinship: {gap:+.3f}."
    )


def discrimination(study: Study) -> str:
    plain, helped = (
        analysis.excess(study, one, 1.8, "late_emission")
        for one in ("the paper's model", "all three")
    )
    slopes = [
        analysis.excess(study, one, 1.8, "slope") for one in ("the paper's model", "bias unit")
    ]
    return (
        f"At food 1.8, true rather than shuffled kinship changes emission by {points(plain)} in "
        f"the paper's model, and by {points(helped)} once kinship is standardised, the network has "
        f"a bias unit and parents survive. It changes the slope on kinship by {slopes[0]:+.3f} in "
        f"the paper's model, and by {slopes[1]:+.3f} with a bias unit alone."
    )


def real_clusters(study: Study) -> str:
    evolved, mixed = (clusters.census(study, scramble) for scramble in (False, True))
    counts = [mean(analysis.per_seed(one, "2 <= clusters <= 5")) for one in (evolved, mixed)]
    ward = mean(analysis.per_seed(evolved, "ward") - analysis.per_seed(mixed, "ward"))
    found = ward.versus(0, "more structure than", "less structure than", "much the structure of")
    return (
        f"The map shows 2 to 5 clusters in {counts[0]:.0%} of populations, and in {counts[1]:.0%} "
        f"after their genes are scrambled. In the weights themselves, evolved populations have "
        f"{found} scrambled ones: {points(ward)} of variance between four clusters."
    )


def seasons(study: Study) -> str:
    def gap(changed: str, constant: str, first: int, last: int = 2 * TURN) -> Estimate:
        return difference(
            *(analysis.season(study, one, first, last) for one in (changed, constant))
        )

    lost, returning, regained = (
        gap("2.0, then 1.0", "always 1.0", TURN + 10, TURN + 10),
        gap("1.0, then 2.0", "always 2.0", TURN + 10, TURN + 10),
        gap("1.0, then 2.0", "always 2.0", SETTLED),
    )
    return (
        f"Ten generations after food falls from 2.0 to 1.0, emission differs by {points(lost)} "
        f"from that of populations that never knew plenty. Ten generations after it rises, "
        f"emission differs by {points(returning)} from that of populations that always had plenty, "
        f"and from {SETTLED - TURN} generations on by {points(regained)}."
    )


def islands(study: Study) -> str:
    def emission(competition: str, migration: float) -> Estimate:
        runs = study.runs("islands", food=1.4, competition=competition, migration=migration)
        return mean(runs["late_emission"])

    return (
        f"With no kin recognition, at food 1.4, robots on islands of four signal "
        f"{emission('global', 0.05):.0%} of the time if 5% migrate, and "
        f"{emission('global', 1):.0%} if all do. If 5% migrate but neighbours compete only with "
        f"each other, it is {emission('local', 0.05):.0%}."
    )


def rule(study: Study) -> str:
    mixed = analysis.hamilton(study, "mixed")
    kinship, relatedness = (
        mean(analysis.per_seed(mixed, one)) for one in ("late_kinship", "relatedness")
    )
    measured, assumed = (analysis.rule_accuracy(study, one) for one in ("measured", "assumed"))
    falls = (analysis.costly_runs(study)["gain"] <= 0).mean()
    return (
        f"In the paper's model, robots have a kinship of {kinship:.2f}, but a relatedness of "
        f"{relatedness:.3f} to those whom they help. Across well-mixed and island runs, Hamilton's "
        f"rule tells whether costly signalling rises or falls in {measured:.0%} with relatedness "
        f"for r, and in {assumed:.0%} with kinship; to always say that it falls would score "
        f"{falls:.0%}."
    )


def noise(study: Study) -> str:
    gains = analysis.advantage(study, "noise")
    none, some, much = (gains[f"recognition_noise={level}"] for level in (0, 0.25, 1))
    return (
        f"In a setting built to favour kin recognition, true rather than shuffled kinship changes "
        f"emission by {points(none)}. With errors of up to one standard deviation of kinship that "
        f"is {points(some)}, and with up to four it is {points(much)}."
    )


def tags(study: Study) -> str:
    gains = analysis.advantage(study, "tags")
    return (
        f"In a setting built to favour it, recognising kin by the whole genome changes emission by "
        f"{points(gains['whole genome'])} from that with shuffled kinship. By a neutral tag that "
        f"is inherited with the genome it is {points(gains['linked tag'])}, and "
        f"by one that recombines freely, so that cheats can wear it, {points(gains['free tag'])}."
    )


FINDINGS = (
    Finding(
        "controls",
        "Do robots that never knew their kin pass the test of kin discrimination?",
        controls,
        "robustness",
        headline=True,
    ),
    Finding(
        "discrimination",
        "When does kin recognition add to signalling?",
        discrimination,
        "robustness",
    ),
    Finding(
        "clusters", "Are the clusters on the map of solutions real?", real_clusters, "robustness"
    ),
    Finding("seasons", "Does signalling remember the food of the past?", seasons),
    Finding("islands", "Can islands do the work of kin recognition?", islands),
    Finding("rule", "Does Hamilton's rule hold when r, b and c are measured?", rule),
    Finding("noise", "How much error can kin recognition bear?", noise),
    Finding("tags", "Does kin recognition survive a tag that cheats can wear?", tags),
)
