"""Tables that come from Python or from Parquet. No library of frames is imported for Python's."""

from collections.abc import Iterable
from importlib.util import find_spec
from io import BytesIO
from typing import Any, Protocol

from amplia.logic.errors import InputError

NamedColumns = list[tuple[object, list[object]]]


class Frame(Protocol):
    """Named columns, as a pandas DataFrame or a dict of lists has them."""

    def items(self) -> Iterable[tuple[Any, Any]]:
        """Each column's name and cells."""


class PolarsFrame(Protocol):
    """Named columns, as polars has them."""

    def get_columns(self) -> Iterable[Any]:
        """Each column as a series."""


def named_columns(data: Any) -> NamedColumns:
    """The names and cells of a DataFrame, a dict of columns or a list of dicts."""
    try:
        if hasattr(data, "items"):
            return [(name, _listed(cells)) for name, cells in data.items()]
        if hasattr(data, "get_columns"):
            return [(series.name, series.to_list()) for series in data.get_columns()]
        rows = list(data)
        names = dict.fromkeys(name for row in rows for name in row.keys())  # noqa: SIM118
        return [(name, [row.get(name) for row in rows]) for name in names]
    except (TypeError, AttributeError):
        raise InputError(
            "a table is a path, a DataFrame, a dict of columns or a list of dicts, "
            f"not this {type(data).__name__}"
        ) from None


def _listed(cells: Any) -> list[object]:
    is_plain = getattr(getattr(cells, "dtype", None), "kind", "M") in "biuOU"
    return list(cells.tolist() if is_plain else cells)


def parquet_columns(source: str, data: bytes) -> NamedColumns:
    """The columns of a Parquet file, by whichever of pyarrow and polars is installed."""
    if not (find_spec("pyarrow") or find_spec("polars")):
        raise InputError(f"{source}: reading Parquet needs pyarrow or polars; install one of them")
    try:
        if find_spec("pyarrow"):
            from pyarrow import parquet

            named = named_columns(parquet.ParquetFile(BytesIO(data)).read().to_pydict())
        else:
            import polars

            named = named_columns(polars.read_parquet(BytesIO(data)))
    except Exception as error:  # The two libraries share no class of errors.
        raise InputError(f"{source}: cannot read it as Parquet: {error}") from None
    return [pair for pair in named if not str(pair[0]).startswith("__index_level_")]
