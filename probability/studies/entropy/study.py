"""The experiment of Thorn and Schurz: how each system's conclusions fare as entropy varies."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from amplia.logic.checker.table import SYSTEMS, system_names
from amplia.logic.errors import InputError
from amplia.probability.calibration import SCORES, Calibration, default_calibration
from amplia.probability.calibration.factors import Factors
from amplia.probability.scoring import eu
from amplia.probability.scoring.validation import Array
from amplia.probability.studies.entropy import published
from amplia.probability.studies.entropy.asking import added_verdicts, further_systems, inferred
from amplia.probability.studies.entropy.conclusions import StudyConclusions, calibration_cases
from amplia.probability.studies.entropy.distributions import entropy, propose
from amplia.probability.studies.entropy.inference import CHAIN, Z
from amplia.probability.studies.entropy.language import language, language_size
from amplia.probability.studies.entropy.maximum_entropy import estimates
from amplia.probability.studies.entropy.own import OwnReasoner, OwnScore
from amplia.probability.studies.entropy.sampling import (
    Purpose,
    RunBatch,
    batches,
    check_reachable,
    draw,
)
from amplia.probability.studies.entropy.settings import (
    MOST_ASKED_IN_FULL,
    SAMPLED_QUERIES,
    Level,
    Settings,
)
from amplia.probability.studies.moments import Moments
from amplia.probability.studies.simulation import Simulation, Task

# Each group holds what a system infers beyond the one before it.
SYSTEM_GROUPS = dict(zip(("O", "P-O", "Z-P", "QC-Z"), CHAIN, strict=True))
CALIBRATED, BLIND, A_PRIORI = "calibrated-Z", "blind-Z", "a-priori"
MAXENT = "maxent"
# These give a number to the same conclusions, those of Z-P.
RIVALS = ("Z-P", CALIBRATED, BLIND, MAXENT)
SCORED_GROUPS = (*SYSTEM_GROUPS, CALIBRATED, BLIND, A_PRIORI, MAXENT)
INHERITED = "inherited"
# These give a number to the same conclusions too: those that are in both Z-P and `inherited`.
SHARED = ("inherited-shared", "Z-shared", "maxent-shared")
MEASURES = ("inferences", "errors", *SCORES)
MOST_KEPT_RUNS = 200_000
# An estimate this near the truth does not overstate it.
_FITTING_ERROR = 1e-9


@dataclass(frozen=True)
class Figure:
    """A mean per run or, where the measure's name says so, per inference."""

    entropy: Level
    group: str
    measure: str
    mean: float
    se: float
    runs: int
    published: str | None
    """The paper's figure as printed, if it has one for these settings."""

    @property
    def agrees(self) -> bool | None:
        """Whether the paper's figure is within three standard errors of the difference."""
        if self.published is None:
            return None
        # The paper gives no errors of its own, and drops some final zeros.
        se = self.se * math.sqrt(1 + self.runs / published.ENTROPY_RUNS)
        decimals = max(2, len(self.published.partition(".")[2]))
        return abs(self.mean - float(self.published)) <= 3 * se + 10.0**-decimals / 2


@dataclass(frozen=True)
class RunTable:
    """Arrays with a row for each run of a batch."""

    entropy: Array
    premises: Array
    probabilities: Array
    values: Array
    """A column for each of the study's `variables`."""


@dataclass(frozen=True)
class Outcome:
    """What some batches found: a summary and, unless the study is too long, each run."""

    moments: Moments
    tables: tuple[RunTable, ...] = ()

    def __add__(self, other: "Outcome") -> "Outcome":
        return Outcome(self.moments + other.moments, self.tables + other.tables)


@dataclass(frozen=True)
class Judge:
    """What is measured in each run. It goes to the workers."""

    counted: Mapping[str, str]
    """The group of each further system."""
    reasoners: Sequence[OwnReasoner]
    scores: Sequence[OwnScore]
    keeps_runs: bool
    inherits: bool = False

    @property
    def optional_groups(self) -> list[str]:
        """The scored groups that were asked for."""
        return [*[INHERITED, *SHARED] * self.inherits, *(each.name for each in self.reasoners)]

    @property
    def variables(self) -> list[tuple[str, str]]:
        """Pairs of a group and a measure."""
        own, measures = self.optional_groups, [*MEASURES, *(score.name for score in self.scores)]
        return [
            *itertools.product([*SCORED_GROUPS, *own], measures),
            *itertools.product([*RIVALS, *own], ["distance"]),
            *itertools.product(self.counted.values(), ["inferences"]),
        ]

    def __call__(self, batch: RunBatch, informed: Factors, blind: Factors) -> Outcome:
        runs = draw(batch)
        asked, numbers = inferred(batch, runs), runs.premise_probabilities
        drawn = partial(StudyConclusions.drawn, runs, asked)
        groups = {g: StudyConclusions.added(runs, asked, s) for g, s in SYSTEM_GROUPS.items()}
        cases = calibration_cases(runs, asked, groups["Z-P"])
        groups[CALIBRATED] = groups["Z-P"].scaled(np.take(informed, cases))
        groups[BLIND] = groups["Z-P"].scaled(np.take(blind, cases))
        a_priori = _a_priori(batch.settings.atoms)[asked.queries]
        groups[A_PRIORI] = drawn(a_priori, a_priori > 0)
        values = estimates(runs.language, runs.premises, numbers)
        values = np.take_along_axis(values, asked.queries, axis=1)
        groups[MAXENT] = drawn(values, asked.added(Z), _FITTING_ERROR)
        if self.inherits:
            from amplia.probability.studies.entropy.inherited import lower_ends

            lowers = lower_ends(runs, asked)
            groups[INHERITED] = drawn(lowers, lowers > 0, _FITTING_ERROR)
            for group, bounds in zip(SHARED, (lowers, asked.bounds[Z], values), strict=True):
                groups[group] = drawn(bounds, asked.added(Z) & (lowers > 0), _FITTING_ERROR)
        for reasoner in self.reasoners:
            groups[reasoner.name] = drawn(*reasoner.answers(runs, asked.queries), _FITTING_ERROR)
        per_run = {
            (self.counted[system], "inferences"): (added * asked.weights).sum(axis=1)
            for system, added in added_verdicts(runs, asked, self.counted).items()
        }
        for group, measure in self.variables:
            if found := groups.get(group):
                weighted = self._measured(found, measure) * found.weight
                per_run[group, measure] = np.bincount(found.run, weighted, batch.runs)
        table = np.array([per_run[name] for name in self.variables], dtype=float)
        kept = RunTable(runs.entropy, runs.premises, numbers, table.T)
        return Outcome(Moments.of(table), (kept,) * self.keeps_runs)

    def _measured(self, found: StudyConclusions, measure: str) -> Array:
        """An inference without a bound has NaN for every measure but the count."""
        own = next((score for score in self.scores if score.name == measure), None)
        is_bounded = ~np.isnan(found.bound)
        if measure == "inferences" or is_bounded.all():
            return own.values(found) if own else found.measure(measure)
        values = np.full(len(is_bounded), np.nan)
        bounded = StudyConclusions(*(column[is_bounded] for column in vars(found).values()))
        values[is_bounded] = self._measured(bounded, measure)
        return values


class EntropyStudy(Simulation[tuple[Purpose, Level], Outcome]):
    """`also` has further systems, or `inherited`. `score` and `calibration` define calibrated Z."""

    def __init__(
        self,
        settings: Settings,
        *,
        also: Sequence[str] = (),
        score: str = "spir",
        calibration: Calibration | None = None,
        reasoners: Sequence[OwnReasoner] = (),
        scores: Sequence[OwnScore] = (),
    ) -> None:
        super().__init__(settings.runs * (len(settings.levels) + 1))
        is_large = language_size(settings.atoms) > MOST_ASKED_IN_FULL
        if reasoners and is_large and settings.queries is None:
            settings = replace(settings, queries=SAMPLED_QUERIES)
        self.settings, self.score = settings, score
        is_short = settings.runs * len(settings.levels) <= MOST_KEPT_RUNS
        also = [also] if isinstance(also, str) else also
        self.judge = Judge(_counted_groups(also), reasoners, scores, is_short, INHERITED in also)
        taken = {
            *SCORED_GROUPS,
            *[INHERITED, *SHARED] * self.judge.inherits,
            *self.judge.counted.values(),
            *MEASURES,
            "distance",
        }
        for name in [each.name for each in reasoners] + [each.name for each in scores]:
            if name in taken or name.endswith("_per_inference"):
                raise InputError(f"the study has its own use for the name {name!r}; choose another")
        self._calibration = calibration or default_calibration()
        self._blind = self._calibration.table(score, None)[1]

    def check(self) -> None:
        check_reachable(self.settings)

    def tasks(self) -> Iterator[Task]:
        levels = self.settings.levels
        judging = batches(self.settings, Purpose.JUDGING, levels)
        for baseline in batches(self.settings, Purpose.BASELINE, [None]):
            yield Task((baseline.purpose, None), baseline.runs, partial(_baseline, baseline))
            for batch in itertools.islice(judging, len(levels)):
                work = partial(self.judge, batch, self._factors(batch.level), self._blind)
                yield Task((batch.purpose, batch.level), batch.runs, work)

    @property
    def figures(self) -> list[Figure]:
        """Every measure of every group at every level. Nothing is per inference without one."""
        return [figure for level in self.settings.levels for figure in self._figures_at(level)]

    @property
    def baseline(self) -> list[Figure]:
        """With entropy uncontrolled: its mean, and the a-priori method's EU per inference."""
        if (outcome := self.totals.get((Purpose.BASELINE, None))) is None:
            return []
        moments = outcome.moments
        comparable = self.settings.atoms == published.ENTROPY_SETTINGS["atoms"]
        return [
            Figure(
                None,
                A_PRIORI,
                name,
                *moments.average(index),
                moments.count,
                printed if comparable else None,
            )
            for index, (name, printed) in enumerate(published.BASELINE.items())
        ]

    def _factors(self, level: Level) -> Factors:
        # Across numbers of atoms, levels are matched by their share of the greatest entropy.
        matching = None if level is None else level / self.settings.atoms * self._calibration.atoms
        return self._calibration.table(self.score, matching)[1]

    def tables(self, level: Level) -> tuple[RunTable, ...]:
        """The finished runs at one level, batch by batch."""
        if not self.judge.keeps_runs:
            raise InputError(f"a study keeps its runs only if it has at most {MOST_KEPT_RUNS:,}")
        outcome = self.totals.get((Purpose.JUDGING, level))
        return outcome.tables if outcome else ()

    def _figures_at(self, level: Level) -> Iterator[Figure]:
        if (outcome := self.totals.get((Purpose.JUDGING, level))) is None:
            return
        moments, own = outcome.moments, self.judge.optional_groups
        variables = {name: index for index, name in enumerate(self.judge.variables)}
        found = {name: moments.average(index) for name, index in variables.items()}
        scores = [*SCORES, *(score.name for score in self.judge.scores)]
        scored = itertools.product([*SCORED_GROUPS, *own], scores)
        for group, score in (*scored, *itertools.product([*RIVALS, *own], ("errors", "distance"))):
            if found[group, "inferences"][0]:
                ratio = moments.ratio(variables[group, score], variables[group, "inferences"])
                found[group, f"{score}_per_inference"] = ratio
        comparable = published.ENTROPY_SETTINGS.items() <= vars(self.settings).items()
        for (group, measure), (mean, se) in found.items():
            printed = published.ENTROPY_TABLES.get((level, group, measure)) if comparable else None
            if not math.isnan(mean):
                yield Figure(level, group, measure, mean, se, moments.count, printed)


def _counted_groups(also: Sequence[str]) -> dict[str, str]:
    # Maximum entropy is a further reasoner too, but costs so little that it is always there.
    named = [name for name in also if name not in (MAXENT, INHERITED)]
    if not named:
        return {}
    systems, extended = system_names(named), further_systems()
    for system in systems:
        if system not in extended:
            *others, last = extended
            choice = f"{', '.join(others)} and {last}"
            raise InputError(f"the further systems are {choice}, not {system!r}")
    return {
        system: f"{SYSTEMS[system].title}-{SYSTEMS[weaker].title}"
        for system, weaker in extended.items()
        if system in systems
    }


def _baseline(batch: RunBatch) -> Outcome:
    atoms = batch.settings.atoms
    distributions = propose(batch.generator(), atoms, None, batch.runs)
    utility = np.asarray(eu(_a_priori(atoms), *language(atoms).probabilities(distributions)))
    return Outcome(Moments.of(np.array([entropy(distributions), utility.mean(axis=1)])))


def _a_priori(atoms: int) -> Array:
    """For every conditional, the bound 1/2, 1/4, 1/8, … by the literals of its consequent."""
    bounds: Array = 0.5 ** language(atoms).consequent_size
    return bounds
