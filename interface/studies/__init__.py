"""The experiments of Thorn and Schurz, and of Douven, with results that print and plot."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from amplia.api.knowledge import KnowledgeBase
from amplia.files.output import PathLike
from amplia.files.text import read_text, source_name
from amplia.grammar.bases import Reading
from amplia.grammar.queries import Query
from amplia.logic.errors import InputError
from amplia.logic.language.base import Base, Conditional
from amplia.probability.calibration import Calibration
from amplia.probability.studies.cluster import on_dask
from amplia.probability.studies.entropy.fitting import CalibrationFit
from amplia.probability.studies.entropy.own import OwnReasoner, OwnScore
from amplia.probability.studies.entropy.settings import Settings
from amplia.probability.studies.entropy.study import EntropyStudy
from amplia.probability.studies.value.published import VALUE_SIZES
from amplia.probability.studies.value.study import RUNS, VALUE_FUNCTIONS, ValueFunction, ValueStudy
from amplia.studies.results import EntropyResult, ValueResult

__all__ = [
    "EntropyResult",
    "ValueResult",
    "calibrate",
    "entropy_study",
    "load_calibration",
    "on_dask",
    "value_study",
]


Functions = Mapping[str, Callable[..., Any]]


def entropy_study(
    *,
    reasoners: Functions | None = None,
    scores: Functions | None = None,
    also: Sequence[str] = (),
    score: str = "spir",
    calibration: Calibration | None = None,
    jobs: int = 1,
    **settings: Any,
) -> EntropyResult:
    """Run the entropy study of Thorn and Schurz.

    The settings are atoms, premises, threshold, entropies, sampler, runs, seed and queries. `also`
    may name "w", "lex", "c" and "inherited"; `score` and `calibration` define calibrated Z.

    `reasoners` and `scores` are your own functions, by name. A reasoner takes a knowledge base and
    a query, and returns a lower bound, None for no inference, or True for one without a bound. A
    score takes the bound and the true probability, and may take the antecedent's probability too.

    >>> def timid(kb, query):
    ...     bound = kb.ask(query, "z").bound
    ...     return None if bound is None else bound / 2
    >>> def safe(bound, truth):
    ...     return bound <= truth
    >>> result = entropy_study(
    ...     reasoners={"timid": timid}, scores={"safe": safe}, atoms=3, entropies=[2], runs=10
    ... )
    >>> result[2, "timid", "safe_per_inference"].mean > result[2, "Z-P", "safe_per_inference"].mean
    True
    """
    study = EntropyStudy(
        Settings(**settings),
        also=also,
        score=score,
        calibration=calibration,
        reasoners=[OwnReasoner(n, partial(_asking, f)) for n, f in _named(reasoners, "reasoners")],
        scores=[OwnScore(*each) for each in _named(scores, "scores")],
    )
    return EntropyResult(study.run(jobs))


def _named(functions: Functions | None, what: str) -> list[tuple[str, Callable[..., Any]]]:
    named = {} if functions is None else functions
    if not isinstance(named, Mapping) or not all(
        isinstance(name, str) and name and callable(function) for name, function in named.items()
    ):
        raise InputError(f"give {what} as functions in a dict by name, such as {{'mine': mine}}")
    return list(named.items())


def _asking(reasoner: Callable[..., Any], base: Base) -> Callable[[Conditional], Any]:
    kb = KnowledgeBase(Reading(base, "kb", []))
    return lambda conditional: reasoner(kb, Query.of(conditional))


def value_study(
    functions: Mapping[str, ValueFunction] = VALUE_FUNCTIONS,
    *,
    hypotheses: Sequence[int] = VALUE_SIZES,
    runs: int = RUNS,
    seed: int = 0,
    jobs: int = 1,
) -> ValueResult:
    """Run the value study on functions, by name, from a chance in 0 to 1 to a value.

    >>> result = value_study({"step": lambda chance: chance > 0.7}, hypotheses=[21], runs=100)
    >>> max(result.records(), key=lambda row: row["mean"])["rule"]
    'rps'
    """
    return ValueResult(ValueStudy(functions, hypotheses, runs, seed).run(jobs))


def calibrate(*, jobs: int = 1, **settings: Any) -> Calibration:
    """Fit calibrated Z. The settings are those of `entropy_study`.

    >>> calibrate(atoms=3, entropies=[2], runs=20).fitted_with["runs"]
    20
    """
    return CalibrationFit(Settings(**settings)).run(jobs).calibration


def load_calibration(path: PathLike) -> Calibration:
    """Read a stored calibration, such as `amplia study calibrate` writes."""
    return Calibration.from_json(read_text(path), source_name(path))
