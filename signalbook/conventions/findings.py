"""What the conventions chapters find beyond the paper."""

from signalbook.claims import Finding
from signalbook.conventions import analysis
from signalbook.conventions.analysis import with_correlations
from signalbook.conventions.experiments import HOLDS
from signalbook.conventions.ledger import SPREADING_SPEAKERS
from signalbook.estimates import mean, number, points, ratio
from signalbook.study import Study


def across_readings(study: Study) -> str:
    table = analysis.screened(study)
    holds = (table["INV_TS"] < 0) & (table["IMP_DC"] > 0)
    changing = table[table["change"]]
    text = (
        f"On average, both weak-ties correlations have the paper's sign under {holds.sum()} of "
        f"{len(table)} readings"
    )
    if changing.empty:
        return f"{text}, though in none of them do new conventions rise."
    weak = changing["INV_TS"]
    return (
        f"{text}, and under {holds[changing.index].sum()} of the {len(changing)} in which new "
        f"conventions rise. There, that of innovation with tie strength is "
        f"between {number(weak.min(), '.2f')} and "
        f"{number(weak.max(), '.2f')}; in the default reading it is "
        f"{mean(with_correlations(study, 'baseline')['INV_TS']):.2f}."
    )


def black_balls(study: Study) -> str:
    runs = with_correlations(study, "black balls")
    on, off = (runs[runs["condition"] == one].set_index("seed") for one in ("with", "without"))
    kept = ratio(off["n_founded"], on["n_founded"])
    weak = mean(off["INV_TS"])
    where = weak.versus(
        0, "now sits at strong ties", "still sits at weak ties", "has no clear place"
    )
    return (
        f"With no black balls, so that no message is ever invented, new conventions appear at "
        f"{kept:.0%} of the usual rate, counting fleeting ones: they recombine old messages. "
        f"Innovation {where}: it "
        f"correlates with tie strength at {weak:.2f}, against {mean(on['INV_TS']):.2f} with them."
    )


def per_neighbour(study: Study) -> str:
    runs = with_correlations(study, "baseline")
    each = mean(runs["converts_each_DC"])
    words = each.versus(0, "more", "fewer", "not clearly more")
    return (
        f"Impact correlates with degree at {mean(runs['IMP_DC']):.2f}, but it counts neighbours. "
        f"Per neighbour, well-connected agents win {words} converts than others (r = {each:.2f})."
    )


def lasting(study: Study) -> str:
    runs = with_correlations(study, "baseline")
    return (
        f"Of the new conventions, {ratio(runs['n_spreading'], runs['n_founded']):.2%} ever have "
        f"{SPREADING_SPEAKERS} speakers. Founding one correlates with tie strength at "
        f"{mean(runs['spreading_TS']):.2f}, against {mean(runs['INV_TS']):.2f} for "
        "innovations of any kind."
    )


def regressions(study: Study) -> str:
    def gain(outcome: str, name: str) -> str:
        scores = analysis.fits(study, outcome)
        added = mean(scores["+ interactions"] - scores["linear"])
        return (
            f"{mean(scores['linear']):.0%} of the variance in {name}, and curves and interactions "
            f"add {points(added, '.1f')}"
        )

    return (
        f"In held-out runs, a linear model of position explains {gain('INV', 'innovation')}. "
        f"It explains {gain('IMP', 'impact')}."
    )


def flows(study: Study) -> str:
    inv, imp = (
        mean(scores["+ vitality and flow"] - scores["+ interactions"])
        for scores in (analysis.fits(study, outcome) for outcome in ("INV", "IMP"))
    )
    return (
        f"Closeness vitality and the current-flow centralities add {points(inv, '.1f')} to "
        f"the variance in innovation that is explained in held-out runs, and {points(imp, '.1f')} for impact."
    )


def further_features(study: Study) -> str:
    runs = with_correlations(study, "baseline")
    force, known, growth = (mean(runs[f"{one}_TS"]) for one in ("force", "known", "growth"))
    return (
        f"Ties strength correlates at {force:.2f} with an agent's force of innovation and at "
        f"{known:.2f} with the messages that it knows. With the growth of the conventions that it "
        f"founds, the correlation is {growth:.2f}."
    )


def planting(study: Study) -> str:
    free, committed = (analysis.plantings(study, hold) for hold in HOLDS)
    held = mean(committed.groupby("seed")["survived"].mean())
    effects = analysis.planting_effects(study, "survived")
    weak = effects["TS"].versus(
        0,
        "It did better at strong ties",
        "It did better at weak ties",
        "Ties strength has no clear effect",
    )
    return (
        f"An unspoken system survived {free['survived'].sum():.0f} of {len(free):,} plantings, and "
        f"{held:.1%} when its first speaker held to it for {HOLDS[-1]} steps. {weak}: a standard "
        f"deviation of tie strength then "
        f"changes survival by {effects['TS']:.2f} percentage points, and one "
        f"of log degree by {effects['log_degree']:.2f}."
    )


def topologies(study: Study) -> str:
    runs = with_correlations(study, "topologies").set_index(["condition", "seed"])
    before, after = runs.loc["as given"], runs.loc["rewired"]
    return (
        f"Rewiring that keeps every degree changes the number of conventions by "
        f"{mean(after['n_conventions'] - before['n_conventions']):.1f}, and takes the correlation "
        f"of innovation with tie strength from {mean(before['INV_TS']):.2f} to "
        f"{mean(after['INV_TS']):.2f}. That of "
        f"impact with degree goes from {mean(before['IMP_DC']):.2f} to {mean(after['IMP_DC']):.2f}."
    )


FINDINGS = (
    Finding(
        "readings",
        "Does the weak-ties result depend on how the paper is read?",
        across_readings,
        "robustness",
    ),
    Finding(
        "black", "Does language change need invention?", black_balls, "robustness", headline=True
    ),
    Finding("hubs", "Are central agents more persuasive?", per_neighbour, "robustness"),
    Finding(
        "lasting", "Do the innovations that spread also start at weak ties?", lasting, "robustness"
    ),
    Finding("regressions", "How well does position predict an agent's role?", regressions),
    Finding("flows", "Do closeness vitality and information flow explain more?", flows),
    Finding("features", "Do force, vocabulary and growth follow weak ties?", further_features),
    Finding("planting", "Where should a new convention be planted?", planting),
    Finding("topologies", "Does the weak-ties result need a clustered network?", topologies),
)
