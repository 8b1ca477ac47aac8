"""The runs of the entropy study: a hidden distribution each, and premises that are true in it."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction

import numpy as np

from amplia.logic.deadline import check_time
from amplia.logic.errors import InputError
from amplia.logic.language.base import Base, Statement
from amplia.probability.scoring.validation import Array
from amplia.probability.studies.entropy.distributions import BAND, MEAN_BITS, entropy, propose
from amplia.probability.studies.entropy.language import ATOM_NAMES, Language, language
from amplia.probability.studies.entropy.settings import SAMPLERS, Level, Settings, level_name

_PROPOSALS = 2**13
# A batch holds about this many pairs of a run and a conditional.
_BATCH_PAIRS, _FEWEST_BATCH_RUNS = 2**17, 8
# A level counts as reachable if a trial finds this many runs within both budgets.
_TRIAL_RUNS = 10
_TRIAL_PROPOSALS = 2**23
_TRIAL_PAIRS = 2**26


class Purpose(IntEnum):
    """Each purpose draws from random streams of its own, whatever the seed."""

    JUDGING = 0
    FITTING = 1
    BASELINE = 2
    TRIAL = 3


@dataclass(frozen=True)
class RunBatch:
    """A share of the work. Its draws depend on nothing else, so any worker may do it."""

    settings: Settings
    purpose: Purpose
    level: Level
    number: int
    runs: int

    def generator(self, for_queries: bool = False) -> np.random.Generator:
        """The batch's random stream. A sample of queries has its own, and so changes no run."""
        level = 0 if self.level is None else 1 + round(self.level * 10**8)
        key = (int(self.purpose), level, self.number, *[0] * for_queries)
        return np.random.default_rng(np.random.SeedSequence(self.settings.seed, spawn_key=key))


@dataclass(frozen=True)
class Runs:
    """Arrays with a row for each run."""

    language: Language
    truth: Array
    """P(D|C) for each conditional C ⇒ D of the language."""
    antecedent_probability: Array
    premises: Array
    """Indices into the language."""
    entropy: Array
    """Of the hidden distribution, in bits."""

    @property
    def premise_probabilities(self) -> Array:
        """The true probability of each premise, which is what the systems are told."""
        return np.take_along_axis(self.truth, self.premises, axis=1)

    def base(self, run: int) -> Base:
        """What a reasoner is told in one run: the premises, with their true probabilities."""
        statements = (
            Statement(
                str(n), self.language.conditional(i), Fraction(self.truth[run, i]), Fraction(1)
            )
            for n, i in enumerate(self.premises[run], 1)
        )
        return Base(tuple(statements), tuple(ATOM_NAMES[: self.language.atoms]))


def batches(settings: Settings, purpose: Purpose, levels: list[Level]) -> Iterator[RunBatch]:
    """The work, with the levels in turn so that a study that is cut short has some of each."""
    size = max(_BATCH_PAIRS // len(language(settings.atoms)), _FEWEST_BATCH_RUNS)
    for number, start in enumerate(range(0, settings.runs, size)):
        for level in levels:
            yield RunBatch(settings, purpose, level, number, min(size, settings.runs - start))


def draw(batch: RunBatch) -> Runs:
    """The runs of a batch whose level is reachable."""
    rng, settings = batch.generator(), batch.settings
    found: list[Array] = []
    for distributions in _candidates(rng, settings, batch.level, batch.runs):
        found.append(_with_enough_premises(distributions, settings))
        if sum(map(len, found)) >= batch.runs:
            break
    distributions = np.concatenate(found)[: batch.runs]
    conditionals = language(settings.atoms)
    truth, antecedents = conditionals.probabilities(distributions)
    literals = conditionals.antecedent_size + conditionals.consequent_size
    weights = np.take(SAMPLERS[settings.sampler], literals - 2, mode="clip")
    # The first arrivals in a race of exponential clocks are a weighted draw without replacement.
    arrivals = rng.standard_exponential(truth.shape) / weights
    arrivals[truth < settings.threshold] = np.inf
    premises = np.argpartition(arrivals, settings.premises, axis=1)[:, : settings.premises]
    return Runs(conditionals, truth, antecedents, np.sort(premises, axis=1), entropy(distributions))


def check_reachable(settings: Settings) -> None:
    """Refuse a level at which drawing runs would take next to forever. The seed plays no part."""
    for level in settings.levels:
        _try_level(settings, level)


def _try_level(settings: Settings, level: Level) -> None:
    rng = np.random.default_rng([Purpose.TRIAL])
    most_examined = _TRIAL_PAIRS // len(language(settings.atoms))
    examined = usable = 0
    most = min(100, most_examined // 32)
    for distributions in _candidates(rng, settings, level, most, _TRIAL_PROPOSALS // _PROPOSALS):
        examined += len(distributions)
        usable += len(_with_enough_premises(distributions, settings))
        if usable >= _TRIAL_RUNS:
            return
        if examined >= most_examined:
            break
    start = f"the sampler cannot reach entropy {level_name(level)} with {settings.atoms} atoms"
    if examined < _TRIAL_RUNS:
        raise InputError(
            f"{start}: {examined} of {_TRIAL_PROPOSALS:,} draws came within {BAND} bits of it; "
            f"choose a level nearer to {MEAN_BITS * settings.atoms:.1f}"
        )
    raise InputError(
        f"{start}: {usable} of {examined:,} distributions at that level had {settings.premises} "
        f"conditionals of probability {settings.threshold} or more; lower the entropy, "
        "the threshold or the number of premises"
    )


def _candidates(
    rng: np.random.Generator, settings: Settings, level: Level, most: int, rounds: int | None = None
) -> Iterator[Array]:
    """Distributions at the level, at most so many at a time."""
    for _ in itertools.islice(itertools.count(), rounds):
        check_time()
        distributions = propose(rng, settings.atoms, level, _PROPOSALS)
        for start in range(0, len(distributions), most):
            yield distributions[start : start + most]


def _with_enough_premises(distributions: Array, settings: Settings) -> Array:
    truth, _ = language(settings.atoms).probabilities(distributions)
    eligible = np.count_nonzero(truth >= settings.threshold, axis=1)
    return distributions.compress(eligible >= settings.premises, axis=0)
