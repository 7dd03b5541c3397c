"""Claims, findings and parameters, as parts of a page."""

import re
from collections.abc import Iterable, Mapping
from typing import Literal, get_args, get_origin

import pandas as pd
from pydantic.fields import FieldInfo

from signalbook import registry
from signalbook.claims import VERDICTS, score
from signalbook.errors import unknown
from signalbook.estimates import mean
from signalbook.pages.outputs import label, literal, say, show_table, stacked
from signalbook.settings import Settings
from signalbook.study import Study


def badge(verdict: str | None, count: int | None = None) -> str:
    if not isinstance(verdict, str):
        return ""
    text = verdict if count is None else f"{count} {verdict}"
    return f'<span class="verdict {verdict.replace(" ", "-")}">{text}</span>'


def tally(card: pd.DataFrame) -> str:
    """How many claims got each verdict."""
    counts = card["verdict"].value_counts()
    return " ".join(badge(one, counts[one]) for one in VERDICTS if one in counts)


def show_claims(card: pd.DataFrame, name: str = "claims", folded: str | None = None) -> None:
    """A table of scored claims."""
    table = pd.DataFrame(
        {
            "Claim": f"{badge(row.verdict)} {literal(row.statement)}{' †' * row.fitted} "
            f"<small>{literal(row.source)}</small>",
            "Paper": row.paper,
            "Ours": stacked(row.ours) + f" <small>n = {row.runs:,}</small>" * bool(row.runs),
        }
        for row in card.itertuples()
    )
    caption = "The paper's statements beside our estimates from n runs."
    if card["fitted"].any():
        caption += " † helped to choose a reading of the paper, and is scored on fresh seeds."
    show_table(table, name, caption, data=card, markdown=("Claim", "Ours"), folded=folded)


def show_scorecard(study: Study) -> pd.DataFrame:
    """Open a replication with its verdicts. Returns the claims by id, for the prose to quote."""
    card = score(study)
    if study.at_paper:
        say(f"Of the paper's {len(card)} claims: {tally(card)}")
        if len(open_points := card[card["verdict"] != "reproduced"]):
            say("These are the ones that did not simply reproduce.")
            show_claims(open_points, "differences")
    show_claims(card, folded=f"All {len(card)} claims" if study.at_paper else None)
    return card.set_index(card["id"].str.removeprefix(f"{study.model}."))


def estimates_table(
    runs: pd.DataFrame, by: Mapping[str, str], measures: Mapping[str, str]
) -> pd.DataFrame:
    """The `mean` of some measures in each group of runs. Both map a column to its heading."""
    return pd.DataFrame(
        dict(zip(by.values(), key, strict=True))
        | {heading: mean(rows[measure]) for measure, heading in measures.items()}
        for key, rows in runs.groupby(list(by), sort=False)
    )


def answer(study: Study, finding: str) -> None:
    """Close a section with the sentence that its data give."""
    findings = {one.id: one for one in registry.load(study.model, "findings").FINDINGS}
    if finding not in findings:
        raise unknown("finding", finding, findings)
    say(f"**Answer.** {findings[finding].answer(study)}", anchor=finding)


def listed_findings(studies: Iterable[Study], headlines: bool = False) -> str:
    """Findings, each linked to its evidence: all of them, or the headlines without intervals."""
    listed = "\n".join(
        f"- **[{one.question}](#{label(study.model, one.chapter, one.id)})** {one.answer(study)}"
        for study in studies
        for one in registry.load(study.model, "findings").FINDINGS
        if one.headline or not headlines
    )
    return re.sub(r" \[[−+\d][^]]*]", "", listed) if headlines else listed


def _plain(value: object) -> str:
    """A default or a limit, with no exponent."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    return f"{value:,.12f}".rstrip("0").rstrip(".")


def _limits(field: FieldInfo) -> str:
    if get_origin(field.annotation) is Literal:
        return ", ".join(map(str, get_args(field.annotation)))
    signs = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}
    bounds = (
        f"{sign} {_plain(getattr(one, name))}"
        for one in field.metadata
        for name, sign in signs.items()
        if hasattr(one, name)
    )
    return ", ".join(bounds)


def show_parameters(
    kind: type[Settings], name: str, caption: str, origins: Iterable[str] | None = None
) -> None:
    """A table of parameters as the code declares them: all, or those of some origins."""
    rows = [
        {
            "Parameter": f"`{field_name}` <small>{kind.declared(field_name)['origin']}</small>",
            "Default": f"{_plain(field.default)} <small>{literal(_limits(field))}</small>",
            "Meaning": field.description,
        }
        for field_name, field in kind.model_fields.items()
        if origins is None or kind.declared(field_name)["origin"] in origins
    ]
    show_table(pd.DataFrame(rows), name, caption, markdown=("Parameter", "Default", "Meaning"))
