"""What the text of a cell stands for: a name, a number, a date, yes or no, or nothing."""

import math
import re
import unicodedata
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

from amplia.logic import limits

_MISSING = {"", "?", "na", "n/a", "n.a.", "nan", "null", "<na>", "nat"}
_MISSING |= {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
_TRUTH = dict.fromkeys(["yes", "y", "true", "t", "1", "1.0", "1,0"], True)
_TRUTH |= dict.fromkeys(["no", "n", "false", "f", "0", "0.0", "0,0"], False)
_NUMBER = re.compile(
    r"'?(?P<sign>[+-]?)[$€£¥]? ?(?=[.,]?[0-9])"
    r"(?:(?P<grouped>[1-9][0-9]{0,2}(?P<gap>[,. '’])[0-9]{3}(?:(?P=gap)[0-9]{3})*)"
    r"|(?P<whole>[0-9]*))"
    r"(?:(?P<mark>[.,])(?P<decimals>[0-9]*))?"
    r"(?:e(?P<exponent>[+-]?[0-9]+))? ?(?:(?P<percent>%)|[$€£¥]|/ ?(?P<below>[0-9]+))?"
)
# Numbers that read the same under either decimal mark, and that `float` rounds correctly.
_PLAIN = re.compile(r"-?(?:0\.[0-9]{1,30}|[0-9]{1,15}(?:\.(?:[0-9]{1,2}|[0-9]{4,30}))?)")
_OTHER_MARK = {".": ",", ",": "."}
_LONGEST_EXPONENT = 400
_MEASURE = re.compile(r"([^a-zA-Z]*[0-9](?:[eE][-+]?[0-9]+)?) ?((?:[^\W\d_]|°)[^\s,;]{0,15})")
_MONTHS = ["january", "february", "march", "april", "may", "june", "july", "august", "september"]
_MONTHS += ["october", "november", "december"]
_TIME = r"(?:[t ,]+[0-9]{1,2}:[0-9]{2}(?::[0-9.]+)? ?(?:[ap]m|z|utc|[-+][0-9:]+)?)?"
_YEAR = r"(?P<year>[0-9]{4}|[0-9]{2})"
_DATES = [
    re.compile(form + _TIME)
    for form in (
        r"(?P<year>[0-9]{4})([-/.])(?P<month>[0-9]{1,2})\2(?P<day>[0-9]{1,2})",
        r"(?P<day>[0-9]{1,2})\. ?(?P<month>[0-9]{1,2})\. ?(?P<year>[0-9]{4})",
        r"(?P<day>[0-9]{2})\.(?P<month>[0-9]{2})\.(?P<year>[0-9]{2})",
        r"(?P<day>[0-9]{1,2})\.?[- ](?P<month>[a-z]{3,9})\.?,?[- ]" + _YEAR,
        r"(?P<month>[a-z]{3,9})\.? (?P<day>[0-9]{1,2}),? " + _YEAR,
        r"(?P<day>[0-9]{1,2})(?P<either>[-/])(?P<month>[0-9]{1,2})(?P=either)" + _YEAR,
    )
]
_LONGEST_DATE = 50


def cell_text(cell: object) -> str:
    """A cell as a CSV file would spell it."""
    if isinstance(cell, float):
        # One missing cell makes pandas hold a column of whole numbers as floats.
        return "" if math.isnan(cell) else str(float(cell)).removesuffix(".0")
    return "" if cell is None else str(cell).strip()


@lru_cache(maxsize=2**12)
def name_key(name: str) -> str:
    """What is left of a name when letter case, spacing and the encoding of accents are ignored."""
    visible = name.replace("\ufeff", "").replace("\u200b", "").replace("\0", "")
    return " ".join(unicodedata.normalize("NFKC", visible).casefold().split())


def word_key(name: str) -> str:
    """As `name_key`, and spaces, hyphens, dots and underscores between words are alike too."""
    return re.sub(r"(?<=[^\W_])[ _.-]+(?=[^\W_])", "_", name_key(name))


def as_name(cell: str) -> str:
    """A heading or a cell as a name that a base can hold: one line, and no double quotes."""
    if not cell.isprintable():
        cell = "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in cell)
    return " ".join(cell.replace('"', "'").split())


def is_missing(cell: str) -> bool:
    """Whether the cell is empty, or holds `?`, `NA`, `NaN`, `null` or a spreadsheet's error."""
    return name_key(cell) in _MISSING


def truth(cell: str) -> bool | None:
    """The value of yes or no, y or n, true or false, t or f, 1 or 0; None for anything else."""
    return _TRUTH.get(name_key(cell))


def looks_numeric(cell: str) -> bool:
    """Whether the cell is a number under either decimal mark."""
    return _match(cell) is not None


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that these cells show. `1,234` and `1.234` show none."""
    marks = set()
    for found in filter(None, map(_match, cells)):
        if found["mark"]:
            marks.add(found["mark"])
        elif found["gap"] in _OTHER_MARK and found["grouped"].count(found["gap"]) > 1:
            marks.add(_OTHER_MARK[found["gap"]])
    return marks


def ratio(cell: str, mark: str = ".") -> tuple[int, int] | None:
    """The numerator and denominator of 0.7, 0,7, 70 %, 7/10, 7e-1 or 1 200; None for no number.

    `mark` is the decimal mark, which matters only in cells like `1,234`.
    """
    found = _match(cell)
    if found is None or (found["gap"] and found["gap"] == found["mark"]):
        return None
    whole, decimals = found["whole"], found["decimals"] or ""
    if whole is None:
        groups = found["grouped"].split(found["gap"])
        if found["gap"] == mark and len(groups) == 2 and not found["mark"]:
            whole, decimals = groups
        else:
            whole = "".join(groups)
    exponent, below = int(found["exponent"] or 0), int(found["below"] or 1)
    if not below or abs(exponent) > _LONGEST_EXPONENT:
        return None
    exponent -= len(decimals) + (2 if found["percent"] else 0)
    above = int(found["sign"] + whole + decimals)
    return (above * 10**exponent, below) if exponent >= 0 else (above, below * 10**-exponent)


def as_float(cell: str, mark: str) -> float | None:
    """The nearest float to `ratio`."""
    if _PLAIN.fullmatch(cell):
        return float(cell)
    if (pair := ratio(cell, mark)) is None:
        return None
    above, below = pair
    try:
        return above / below
    except OverflowError:
        return math.inf if above > 0 else -math.inf


def measure(cell: str) -> tuple[str, str] | None:
    """The number and the unit of a cell such as `36.7 mm`."""
    found = (
        _MEASURE.fullmatch(" ".join(cell.split())) if len(cell) <= limits.NUMBER_LENGTH else None
    )
    if found is None or looks_numeric(cell) or not looks_numeric(found[1]):
        return None
    return found[1], found[2]


def unit_key(unit: str) -> str:
    """What is left of a unit when a plural is ignored."""
    return unit.casefold().removesuffix("s") if len(unit) > 3 else unit.casefold()


def days(cell: str) -> tuple[int | None, int | None]:
    """The ordinal of a date if days come before months, and if months do; None for no date.

    The two differ only in cells like `01/02/2024`. A time of day is ignored.
    """
    text = name_key(cell) if len(cell) <= _LONGEST_DATE else ""
    found = next(filter(None, (form.fullmatch(text) for form in _DATES)), None)
    if found is None:
        return None, None
    year, month, day = found["year"], found["month"], found["day"]
    first = _ordinal(year, month, day)
    return first, _ordinal(year, day, month) if "either" in found.re.groupindex else first


def _ordinal(year: str, month: str, day: str) -> int | None:
    named = (str(number) for number, name in enumerate(_MONTHS, 1) if name.startswith(month))
    # Years of two digits run from 1969 to 2068, as in POSIX.
    full = int(year) if len(year) > 2 else 1969 + (int(year) - 69) % 100
    try:
        return date(full, int(next(named, month)), int(day)).toordinal()
    except ValueError:
        return None


def _match(cell: str) -> re.Match[str] | None:
    if len(cell) > limits.NUMBER_LENGTH:
        return None
    return _NUMBER.fullmatch(cell) or _NUMBER.fullmatch(name_key(cell).replace("−", "-"))
