"""What every result shares. A result holds facts; its view in `amplia.render.views` sets them."""

from dataclasses import FrozenInstanceError
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar

from amplia.files.output import PathLike, write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def view_of(name: str, shown: object) -> Any:
    """The view `module:Class` in `amplia.render.views`, which is imported only now."""
    return resolve_name(f"amplia.render.views.{name}")(shown)


class Result:
    """Something that was found. It prints as text, and displays as HTML in Jupyter.

    Each attribute is set once, as the result is made.
    """

    _view_name: ClassVar[str]

    @property
    def _view(self) -> Any:
        return view_of(self._view_name, self)

    def __setattr__(self, name: str, value: object) -> None:
        if name in vars(self) or hasattr(type(self), name):
            raise FrozenInstanceError(f"a result does not change, so '{name}' cannot be set")
        vars(self)[name] = value

    def __delattr__(self, name: str) -> None:
        raise FrozenInstanceError(f"a result does not change, so '{name}' cannot be deleted")

    def json(self) -> Any:
        """What `--json` prints, ready for `json.dumps`.

        >>> import amplia
        >>> amplia.parse("bird => fly").maxent_factors().json()[0]["role"]
        'no number'
        """
        return self._view.json()

    def __repr__(self) -> str:
        return str(self._view.text())

    def _repr_html_(self) -> str:
        return str(self._view.html())


class TableResult(Result):
    """A result that is a table, and gives the same rows in every format."""

    def records(self) -> list[dict[str, Any]]:
        """A flat dict for each row, as `pandas.DataFrame(result.records())` takes them.

        >>> import amplia
        >>> answers = amplia.parse("bird => fly >= 0.9").ask_all("bird => fly", "p")
        >>> [(record["system"], record["bound"]) for record in answers.records()]
        [('p', '9/10')]
        """
        return list(self._view.records())

    def csv(self) -> str:
        """The records as CSV text, in which no cell runs as a spreadsheet's formula.

        >>> import amplia
        >>> amplia.parse("bird => fly").ask_all("bird => fly", "p").csv()[:20]
        'query,system,verdict'
        """
        return str(self._view.csv())

    def to_csv(self, path: PathLike) -> None:
        """Write the records to a CSV file, whole or not at all.

        >>> import amplia, os
        >>> amplia.parse("bird => fly").ask_all("bird => fly", "p").to_csv(os.devnull)
        """
        write_whole(path, self.csv())

    def latex(self, fragment: bool = False) -> str:
        r"""What is printed, as a LaTeX document or as a `fragment` to paste into one.

        >>> import amplia
        >>> factors = amplia.parse("bird => fly [0.9]").maxent_factors()
        >>> r"\begin{tabular}" in factors.latex(fragment=True)
        True
        """
        return str(self._view.latex(fragment))


class PlottedResult(TableResult):
    """A table that can also be drawn."""

    def plot(self, path: PathLike | None = None) -> "Figure":
        """Its figures, as a matplotlib figure. With a path, also as PNG, SVG or PDF.

        >>> from amplia.studies import value_study
        >>> len(value_study(hypotheses=[5], runs=10).plot().axes)
        5
        """
        figure: Figure = self._view.plot(path)
        return figure
