"""One look for every figure."""

from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

# Okabe and Ito's palette, which people with colour blindness can tell apart.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, YELLOW, GREY, INK = "#CC79A7", "#56B4E9", "#F0E442", "#999999", "#222222"
PALETTE = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, YELLOW, GREY)
WIDTH = 6.4  # inches: narrow, so that labels stay legible when a phone shrinks the figure


def use_theme() -> None:
    sns.set_theme(
        context="notebook",
        style="ticks",
        palette=list(PALETTE),
        font="DejaVu Sans",
        font_scale=0.9,
        rc={
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlelocation": "left",
            "legend.frameon": False,
            "text.color": INK,
        },
    )


def canvas(
    rows: int = 1, columns: int = 1, height: float = 3.4, **options: Any
) -> tuple[Figure, Any]:
    """A figure of the page's width and its axes, as from `plt.subplots`."""
    use_theme()
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def percent(ax: Axes, label: str, axis: str = "y", **options: Any) -> None:
    """Make an axis one of shares, from 0 to 1 unless the options for `ax.set` say otherwise."""
    getattr(ax, f"{axis}axis").set_major_formatter(PercentFormatter(1, 0))
    ax.set(**{f"{axis}label": label, f"{axis}lim": (-0.03, 1.03)} | options)


def _errors(summary: pd.DataFrame) -> np.ndarray:
    reach = np.array([summary["value"] - summary["low"], summary["high"] - summary["value"]], float)
    return np.where(np.isfinite(reach), np.maximum(reach, 0), 0)


def curve(ax: Axes, summary: pd.DataFrame, x: str, **style: Any) -> None:
    """Estimates from `summarise` against one of its columns, with their intervals."""
    style = {"marker": "o", "markersize": 4, "elinewidth": 1, **style}
    ax.errorbar(summary[x], summary["value"], _errors(summary), **style)


def forest(ax: Axes, summary: pd.DataFrame, y: str, shift: float = 0.0, **style: Any) -> None:
    """Estimates from `summarise` as labelled rows, first at the top, with their intervals."""
    style = {"marker": "o", "markersize": 4, "elinewidth": 1.2, "linestyle": "", **style}
    places = np.arange(len(summary))
    ax.errorbar(summary["value"], places + shift, xerr=_errors(summary), **style)
    ax.set_yticks(places, summary[y].astype(str), parse_math=False)
    ax.set_ylim(len(summary) - 0.4, -0.6)
    ax.grid(axis="y", color="0.92")


def published(ax: Axes, x: Any, y: Any, label: str | None = "published") -> None:
    """Mark a paper's values on our plot."""
    ax.plot(x, y, "D", markersize=7, markerfacecolor="none", color=INK, label=label, zorder=5)
