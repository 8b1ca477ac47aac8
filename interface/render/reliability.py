"""The reliability diagram: how often things happened that were given each probability."""

from typing import TYPE_CHECKING

import numpy as np

from amplia.forecasts.naming import stem, yes_no_key
from amplia.forecasts.reader import Forecasts
from amplia.logic.errors import printable
from amplia.probability.scoring.comparison import reliability
from amplia.render.views.plots import line_style, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_PANELS, _MOST_LINES = 4, 8
_LONGEST_NAME = 40


def draw_reliability(figure: "Figure", forecasts: Forecasts, ranked: list[str]) -> None:
    """A panel for each of a few categories, and one for many. A line for each of the best."""
    size, names = len(forecasts.categories), forecasts.categories
    panels = {f"Reliability: {_literal(names[i])}": [i] for i in range(size)}
    if size == 2:
        shown = 1 if forecasts.is_yes_no or yes_no_key(stem(names[0])) == "0" else 0
        panels = {f"Reliability: {_literal(names[shown])}": [shown]}
    elif size > _MOST_PANELS:
        panels = {f"Reliability: all {size} categories": list(range(size))}
    figure.set_size_inches(1.6 + 3.6 * len(panels) + (1.6 if ranked[1:] else 0), 5.8)
    grid = figure.subplots(
        2, len(panels), sharex=True, sharey="row", height_ratios=[4, 1], squeeze=False
    )
    lines = []
    for (title, categories), (top, bottom) in zip(panels.items(), grid.T, strict=True):
        top.set(title=title, xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        bottom.set(xlabel="forecast probability", yscale="log")
        lines = top.plot([0, 1], [0, 1], color="0.6", linestyle="--", linewidth=1)
        for index, name in enumerate(ranked[:_MOST_LINES]):
            _draw_forecaster(top, bottom, forecasts, name, categories, index)
    grid[0, 0].set_ylabel("observed frequency, with 95% interval")
    grid[1, 0].set(ylabel="forecasts", ylim=(0.7, 2 * grid[1, 0].get_ylim()[1]))
    grid[1, 0].minorticks_off()
    grid[1, 0].yaxis.set_major_formatter("{x:,.0f}")
    if ranked[_MOST_LINES:]:
        figure.suptitle(f"The best {_MOST_LINES} of {len(ranked):,} forecasters")
    lines += grid[1, 0].lines if ranked[1:] else []
    labels = ["perfectly reliable", *map(_literal, ranked)][: len(lines)]
    figure.legend(
        lines,
        labels,
        frameon=False,
        loc="outside right upper" if ranked[1:] else "outside lower center",
    )


def _draw_forecaster(
    top: "Axes", bottom: "Axes", forecasts: Forecasts, name: str, categories: list[int], index: int
) -> None:
    rows = forecasts.authors == forecasts.author_names.index(name)
    happened = forecasts.outcomes[rows, None] == np.array(categories)
    given, weights = forecasts.probabilities[rows][:, categories], forecasts.weights[rows]
    if not forecasts.are_counted:  # They are worth Kish's effective number of forecasts.
        weights = weights * weights.sum() / (weights**2).sum()
    points = reliability(given.ravel(), happened.ravel(), weights.repeat(len(categories)))
    style = line_style(index)
    top.vlines(points.forecast, points.lower, points.upper, color=style["color"], alpha=0.35)
    top.plot(points.forecast, points.observed, **style)
    bottom.plot(points.forecast, points.size, **style)


def _literal(name: str) -> str:
    """A name that fits, and that matplotlib does not read as mathematics."""
    shown = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
    return literal(printable(shown))
