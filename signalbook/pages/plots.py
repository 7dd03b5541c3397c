"""Estimates on a plot. A `summary` has the columns value, low and high, as from `summarise`."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from signalbook.pages.theme import GREY, INK, canvas, legend

MARKERS = "os^D"


def _errors(summary: pd.DataFrame) -> np.ndarray:
    reach = np.array([summary["value"] - summary["low"], summary["high"] - summary["value"]], float)
    return np.where(np.isfinite(reach), np.maximum(reach, 0), 0)


def curve(ax: Axes, summary: pd.DataFrame, x: str, **style: Any) -> None:
    """Estimates against a column, with their intervals."""
    style = {"marker": "o", "markersize": 4, "elinewidth": 1, **style}
    ax.errorbar(summary[x], summary["value"], _errors(summary), **style)


def curves(ax: Axes, summary: pd.DataFrame, x: str, by: str, colours: Mapping[Any, str]) -> None:
    """A labelled `curve` for each value of the column `by`, in the order of their colours."""
    for name, colour in colours.items():
        if len(part := summary[summary[by] == name]):
            curve(ax, part.sort_values(x), x, color=colour, label=str(name))


def forests(
    summary: pd.DataFrame,
    rows: str,
    colours: Mapping[Any, str] | None = None,
    series: str | None = None,
    zero: bool = True,
    sharex: bool = False,
) -> Figure:
    """Estimates as labelled rows, the first at the top, in a panel for each `measure`.

    `colours` go by the column `series`, which gets a legend, or else by measure.
    """
    colours, names = colours or {}, summary[rows].unique()
    panels = list(summary.groupby("measure", sort=False))
    lines = 1 + max((str(name).count("\n") for name in names), default=0)
    height = 1.0 + 0.4 * bool(series) + len(names) * max(0.25 * lines, 0.32 * bool(series))
    figure, axes = canvas(1, max(1, len(panels)), height, sharex=sharex, sharey=True, squeeze=False)
    for ax, (measure, panel) in zip(axes[0], panels, strict=False):
        kinds = panel[series or "measure"]
        present = [one for one in colours if (kinds == one).any()] if series else [measure]
        for place, kind in enumerate(present):
            part = panel[kinds == kind]
            ax.errorbar(
                part["value"],
                pd.Index(names).get_indexer(part[rows]) + 0.22 * (place - (len(present) - 1) / 2),
                xerr=_errors(part),
                color=colours.get(kind, INK),
                marker=dict(zip(colours, cycle(MARKERS)))[kind] if series else "o",
                markersize=4,
                elinewidth=1.2,
                linestyle="",
                label=kind if series else None,
            )
        if zero:
            ax.axvline(0, color=GREY, lw=1, zorder=0)
        ax.set_yticks(range(len(names)), list(map(str, names)), parse_math=False)
        ax.set(xlabel=measure, ylim=(len(names) - 0.4, -0.6))
        ax.locator_params(axis="x", nbins=6 // len(panels) + 1, steps=[1, 2, 5, 10])
        ax.grid(axis="y", color="0.92")
    legend(figure, 3 if len(colours) == 3 else 2)
    return figure


def published(ax: Axes, x: Any, y: Any, label: str | None = "published") -> None:
    """Mark a paper's values on our plot."""
    ax.plot(x, y, "D", markersize=7, markerfacecolor="none", color=INK, label=label, zorder=5)
