"""What the results of both studies share."""

from abc import abstractmethod
from typing import TYPE_CHECKING

from amplia.files.output import PathLike
from amplia.render.results import Result
from amplia.render.views.plots import plotted

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class StudyResult(Result):
    """A result that can also be drawn."""

    @abstractmethod
    def json(self) -> dict[str, object]:
        """Everything, ready for `json.dumps`."""

    @abstractmethod
    def draw(self, figure: "Figure") -> None:
        """Fill an empty matplotlib figure."""

    def plot(self, path: PathLike | None = None) -> "Figure":
        """The paper's figures, as a matplotlib figure. With a path, also as PNG, SVG or PDF."""
        return plotted(self.draw, path)
