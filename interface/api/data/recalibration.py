"""Fitting calibrated Z to a table, and trying it on rows and queries that the fit did not see."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from amplia.api.core import BaseCore
from amplia.api.data.evaluation import Trial, check_sample
from amplia.api.result import TableResult
from amplia.files.output import PathLike, write_whole
from amplia.files.sheet import Progress
from amplia.files.table import TableSource
from amplia.logic.errors import InputError
from amplia.logic.language.base import Conditional
from amplia.probability.calibration import SCORES, Calibration, default_calibration
from amplia.probability.calibration.estimates import conclusion_case
from amplia.probability.learning.observations import Tally
from amplia.probability.learning.queries import sampled_queries
from amplia.probability.scoring.validation import Array
from amplia.probability.studies.entropy.conclusions import StudyConclusions
from amplia.probability.studies.entropy.fitting import FACTORS, best_factors, case_totals

_FEWEST_CONCLUSIONS = 10
_MOST_ATOMS = 64
RIVALS = ("plain", "flat", "stock")


class _Conclusion(NamedTuple):
    query: Conditional
    bound: Fraction
    case: int


@dataclass(frozen=True, repr=False)
class TableCalibration(TableResult):
    """The fitted `calibration`, and how it fared on the held-out rows.

    A record has a score's mean under each method, and the fit's gain with its standard error.
    """

    _view_name = "recalibration:TableCalibrationView"

    calibration: Calibration
    trials: list[dict[str, Any]]
    remarks: list[str]

    @property
    def notes(self) -> list[str]:
        """How it was fitted and judged, and what was not read."""
        return list(self._view.notes())

    def save(self, path: PathLike) -> None:
        """Write the calibration, for `ask --calibration`."""
        write_whole(path, self.calibration.to_json())


def calibrate(
    kb: BaseCore,
    data: TableSource,
    *,
    weight: str | None = None,
    holdout: float = 0.3,
    sample: int = 4_000,
    seed: int = 0,
    progress: Progress = lambda percent: None,
) -> TableCalibration:
    """Fit the factors on some rows and queries, and score them on the others."""
    check_sample(sample)
    if not holdout:
        raise InputError("a calibration is judged on held-out rows; give a share such as 0.3")
    trial = Trial(kb, data, [], weight, holdout, seed, refit=False)
    found = list(_beyond_p(trial, sample, seed, progress))
    parts = found[::3] + found[1::3], found[2::3]
    fitting, fitting_cases = _against(parts[0], trial, trial.fitting)
    judged, cases = _against(parts[1], trial, trial.judging)
    if len(cases) < _FEWEST_CONCLUSIONS:
        raise InputError(
            f"Z adds only {len(found)} conclusions with a bound to P's, among those that the "
            "held-out rows can test; a calibration needs more rules or more rows"
        )
    counts = case_totals(fitting, fitting_cases, "inferences")
    totals = {score: case_totals(fitting, fitting_cases, score) for score in SCORES}
    record = {"rows": trial.fitting.total, "conclusions": len(fitting_cases)}
    calibration = Calibration(
        min(len(kb.base.atoms), _MOST_ATOMS),
        {score: {None: best_factors(counts, totals[score])} for score in SCORES},
        {**record, "holdout": holdout, "seed": seed},
    )
    trials = [
        _tried(score, calibration, FACTORS[totals[score].sum(axis=0).argmax()], judged, cases)
        for score in SCORES
    ]
    account = (
        f"fitted on {record['conclusions']:,} conclusions in {record['rows']:,} rows, and judged "
        f"on {len(cases):,} other conclusions in {trial.judging.total:,} other rows"
    )
    return TableCalibration(calibration, trials, [account, *trial.notes])


def _beyond_p(trial: Trial, sample: int, seed: int, progress: Progress) -> Iterator[_Conclusion]:
    queries = sampled_queries(trial.kb.base, trial.observed, trial.judging, sample, seed)
    reasoner = trial.kb.reasoner
    for done, query in enumerate(queries):
        if reasoner.entails(query, "z") and not reasoner.entails(query, "p"):
            support = reasoner.support(query, "z")
            if support.bound is not None:
                case = conclusion_case(reasoner, query, support.premises, support.bound)
                yield _Conclusion(query, support.bound, case)
        progress(100 * (done + 1) // len(queries) - 100 * done // len(queries))


def _against(found: list[_Conclusion], trial: Trial, rows: Tally) -> tuple[StudyConclusions, Array]:
    """The conclusions on which these rows bear, held to their frequencies; and their cases."""
    counted = [(each, trial.observed.counts(each.query, rows)) for each in found]
    values = [
        (each.bound, counts.frequency, counts.known / rows.total, each.case)
        for each, counts in counted
        if counts.known
    ]
    bound, truth, chance, cases = np.array(values, float).reshape(-1, 4).T
    index = np.arange(len(values))
    return StudyConclusions(index, index, bound, truth, chance), cases.astype(int)


def _tried(
    score: str, calibration: Calibration, flat: float, judged: StudyConclusions, cases: Array
) -> dict[str, Any]:
    own, stock = (
        np.array(c.table(score, None)[1])[cases] for c in (calibration, default_calibration())
    )
    fitted = judged.scaled(own).measure(score)
    record = {"score": score, "fitted": float(fitted.mean()), "flat_factor": float(flat)}
    rivals: list[Array | float] = [1.0, flat, stock]
    for rival, factors in zip(RIVALS, rivals, strict=True):
        scores = judged.scaled(factors).measure(score)
        gains = fitted - scores
        gain, error = float(gains.mean()), float(gains.std(ddof=1) / len(gains) ** 0.5)
        record |= {rival: float(scores.mean()), f"{rival}_gain": gain, f"{rival}_error": error}
        verdict = "unclear" if abs(gain) <= 2 * error else "yes" if gain > 0 else "no"
        record[f"{rival}_verdict"] = verdict if gains.any() else "the same"
    return record
