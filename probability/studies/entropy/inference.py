"""What O, P, Z and QC infer in many runs at once, over the whole language, on masks of worlds."""

from dataclasses import dataclass

import numpy as np

from amplia.logic.systems.o import SystemO
from amplia.logic.systems.p import SystemP
from amplia.logic.systems.qc import QuasiClassical
from amplia.logic.systems.z import SystemZ
from amplia.probability.scoring.validation import Array
from amplia.probability.studies.entropy.language import Language

P, Z, QC = SystemP.name, SystemZ.name, QuasiClassical.name
CHAIN = (SystemO.name, P, Z, QC)
"""The paper's systems. Each infers all that the one before it does."""


@dataclass(frozen=True)
class Inferences:
    """Arrays with a row for each run and a column for each of its queries."""

    queries: Array
    """Indices into the language."""
    weights: Array
    """How many conditionals of the language each query stands for."""
    bounds: dict[str, Array]
    """By system, a licensed bound, or NaN for a no. The first system to infer has its best."""
    z_premises: Array
    """The premises behind Z's bound, a bit each, where Z is the first to infer."""

    def entailed(self, system: str) -> Array:
        """Where the conditional follows."""
        follows: Array = ~np.isnan(self.bounds[system])
        return follows

    def added(self, system: str) -> Array:
        """Where this system is the first in `CHAIN` to infer it."""
        place, follows = CHAIN.index(system), self.entailed(system)
        return follows & ~self.entailed(CHAIN[place - 1]) if place else follows


def infer(language: Language, premises: Array, probabilities: Array) -> Inferences:
    """Try every subset of the premises, which are indices into the language, a row for each run.

    Every conditional here has worlds that verify it and worlds that falsify it. So no conclusion
    follows from no premise, and O shows no world to be null.
    """
    verifying, falsifying = language.verifying[premises], language.falsifying[premises]
    _, kept = z_ranks(language, verifying, falsifying)
    least_risk = {system: np.full(kept.shape, np.inf) for system in CHAIN}
    z_premises = np.zeros(kept.shape, dtype=np.int64)
    risks = 1 - probabilities
    for subset in range(1, 2 ** premises.shape[1]):
        members = [index for index in range(premises.shape[1]) if subset >> index & 1]
        verified, falsified = _union(verifying[:, members]), _union(falsifying[:, members])
        # Every system needs the premises to exclude each world that falsifies the conclusion.
        runs, queries = np.nonzero(_within(language.falsifying, falsified[:, None]))
        wanted = language.verifying[queries]
        sizes = np.bitwise_count(verifying[:, members]).sum(axis=1)
        disjoint = sizes == np.bitwise_count(verified)
        summed, worst = risks[:, members].sum(axis=1)[runs], risks[:, members].max(axis=1)[runs]
        for system, suffices, risk in (
            (SystemO.name, disjoint[runs] & _within(verified[runs], wanted), worst),
            (P, _within((verified & ~falsified)[runs], wanted), summed),
            (Z, _within(subset, kept[runs, queries]), summed),
            (QC, True, summed),
        ):
            better = suffices & (risk < least_risk[system][runs, queries])
            places = runs[better], queries[better]
            least_risk[system][places] = risk[better]
            if system == Z:
                z_premises[places] = subset
    bounds = {
        system: np.where(np.isinf(risk), np.nan, np.maximum(0, 1 - risk))
        for system, risk in least_risk.items()
    }
    everything = np.broadcast_to(np.arange(len(language)), kept.shape)
    return Inferences(everything, np.broadcast_to(1.0, kept.shape), bounds, z_premises)


def z_ranks(language: Language, verifying: Array, falsifying: Array) -> tuple[Array, Array]:
    """The z-algorithm: each antecedent's rank, and the premises of that rank or a higher one."""
    runs, count = verifying.shape
    bits = 1 << np.arange(count)
    remaining = np.ones((runs, count), dtype=bool)
    rank = np.zeros((runs, len(language)), dtype=np.int64)
    kept = np.full(rank.shape, bits.sum())
    for _ in range(count + 1):
        abnormal = _union(np.where(remaining, falsifying, 0))[:, None]
        exceptional = _within(language.antecedent, abnormal)
        remaining &= _within(verifying, abnormal)
        rank += exceptional
        kept = np.where(exceptional, (remaining @ bits)[:, None], kept)
    return rank, kept


def _union(masks: Array) -> Array:
    union: Array = np.bitwise_or.reduce(masks, axis=1)
    return union


def _within(inner: Array | int, outer: Array) -> Array:
    contained: Array = inner & ~outer == 0
    return contained
