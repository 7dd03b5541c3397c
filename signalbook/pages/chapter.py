"""The start of every chapter: take the reader's parameters, state the size, compute the runs."""

import ast
from collections.abc import Iterable
from typing import Any

from IPython.core.getipython import get_ipython

from signalbook import registry
from signalbook.errors import unknown
from signalbook.pages.outputs import literal, say
from signalbook.pages.theme import use_theme
from signalbook.settings import describe
from signalbook.study import Study

OPTIONS = ("seeds", "scale", "workers", "scheduler", "store")


def _given(known: Iterable[str]) -> dict[str, Any]:
    """What the parameters cell, and the cell that papermill adds below it, set."""
    shell: Any = get_ipython()
    namespace = shell.user_ns
    cells = [cell for cell in namespace["In"] if cell.startswith("# Parameters")]
    # In a live session earlier versions of the cell linger, with names since corrected.
    own = max((place for place, cell in enumerate(cells) if cell[12:13] == ":"), default=0)
    names = [
        node.id
        for cell in cells[own:]
        for statement in ast.parse(cell).body
        if isinstance(statement, ast.Assign)
        for node in statement.targets
        if isinstance(node, ast.Name)
    ]
    known = [*known, *OPTIONS]
    for name in names:
        # papermill itself only logs an unknown name, and runs the defaults.
        if name not in known:
            raise unknown("parameter", name, known)
    return {name: namespace[name] for name in names if namespace[name] is not None}


def _introduction(study: Study, chapter: str) -> str:
    departures = study.params.departures()
    settings = f"**{literal(describe(departures))}**" if departures else "the paper's parameters"
    plan = study.plan(chapter)
    if not plan:
        return f"This page ran live, with {settings}."
    own = [request for request in plan if type(request.params) is type(study.params)]
    runs = len({(request.params, seed) for request in own for seed in request.seeds})
    text = f"This page rests on {runs:,} runs at **{study.scale} scale**, with {settings}"
    text += " unless a section says otherwise."
    experiments = study.chapters[chapter]
    if study.scale == "quick":
        sizes = {
            describe({k: v for k, v in one.quick_size.items() if k not in study.overrides})
            for one in experiments
            if set(one.quick_size) - set(study.overrides)
        }
        text += " Quick scale has fewer runs"
        text += f", and smaller ones ({literal('; '.join(sorted(sizes)))})." if sizes else "."
    for name in study.overrides:
        if holders := [one.name for one in experiments if name in one.swept]:
            text += f" The design of these experiments sets `{name}` in some or all conditions, "
            text += f"and wins over your value there: {literal(', '.join(holders))}."
    if not study.at_paper:
        text += " Away from the paper's setting, the page gives estimates and no verdicts."
    return text


def _prepare(studies: Iterable[Study], chapter: str) -> None:
    plans = [(study, study.plan(chapter)) for study in studies]
    use_theme()
    for study, plan in plans:
        if study.results.missing(plan)[0]:
            print(f"{study.model}: {study.results.cost(plan, study.workers)}", flush=True)
    notes = [_introduction(one, chapter) for one, _ in plans]
    if len(plans) > 1:
        notes = [f"`{one.model}`: {note}" for (one, _), note in zip(plans, notes, strict=True)]
        if all(one.at_paper for one, _ in plans):
            notes = ["This page rests on runs of every model at **paper scale**."]
    if plans[0][1]:
        notes[-1] += " Brackets and error bars are 95% intervals over independent runs."
    notes[-1] += " There is also [a glossary](/glossary)."
    say("> " + "\n>\n> ".join(notes))
    for study, plan in plans:
        study.complete(plan)


def open_chapter(model: str, chapter: str) -> Study:
    """The study that this notebook's parameters describe, with the chapter's runs in hand."""
    study = Study(model, **_given(registry.load(model).Params.model_fields))
    _prepare([study], chapter)
    return study


def open_synthesis() -> dict[str, Study]:
    """A study of each model, for a notebook whose parameters are named like `groups_agents`."""
    owners = {
        f"{model}_{name}": (model, name)
        for model in registry.MODELS
        for name in registry.load(model).Params.model_fields
    }
    given = _given(owners)
    values = {model: {k: v for k, v in given.items() if k in OPTIONS} for model in registry.MODELS}
    for label in given.keys() & owners.keys():
        model, name = owners[label]
        values[model][name] = given[label]
    studies = {model: Study(model, **values[model]) for model in registry.MODELS}
    _prepare(studies.values(), "synthesis")
    return studies
