"""What the views share that can also be drawn, with matplotlib."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic

from amplia.files.output import PathLike, write_whole
from amplia.logic.errors import InputError
from amplia.render.views import Row, Shown, TableView

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_IMAGE_FORMATS = ("png", "svg", "pdf")
# Okabe and Ito's colours, which colour-blind readers tell apart, each with a marker of its own.
_STYLES = [
    {"color": color, "marker": marker, "markersize": 4, "linewidth": 1.4}
    for color, marker in zip(
        ("#0072B2", "#009E73", "#D55E00", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"),
        "os^Dv<xP",
        strict=True,
    )
]


class PlotView(TableView[Shown, Row], Generic[Shown, Row]):
    """A table that has figures too."""

    line_width = 90

    def draw(self, figure: "Figure") -> None:
        """Fill an empty matplotlib figure."""
        raise NotImplementedError

    def plot(self, path: PathLike | None) -> "Figure":
        return plotted(self.draw, path)


def plotted(draw: Callable[["Figure"], None], path: PathLike | None) -> "Figure":
    """The figure that a function draws. With a path, it is written there too."""
    figure = blank_figure()
    draw(figure)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    if path is not None:
        image = io.BytesIO()
        figure.savefig(image, format=image_format(path), dpi=110)
        write_whole(path, image.getvalue())
    return figure


def blank_figure() -> "Figure":
    """A figure that needs no screen."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise InputError("plots need matplotlib; install amplia with its 'plot' extra") from None

    class Displayable(Figure):
        def _repr_png_(self) -> bytes:
            # Jupyter shows a plain Figure only once pyplot has been used.
            image = io.BytesIO()
            self.savefig(image, format="png")
            return image.getvalue()

    return Displayable(layout="constrained")


def image_format(path: PathLike) -> str:
    """The format that a file's name asks for."""
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in _IMAGE_FORMATS:
        raise InputError(f"{path}: the name of a plot must end in .png, .svg or .pdf")
    return suffix


def line_style(index: int) -> dict[str, Any]:
    """The colour and marker of a series."""
    return _STYLES[index % len(_STYLES)]


def legend_beside(axes: "Axes") -> None:
    """Put the legend where it can hide no data."""
    axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))


def literal(name: str) -> str:
    """A user's name that matplotlib does not read as mathematics."""
    return name.replace("$", r"\$")
