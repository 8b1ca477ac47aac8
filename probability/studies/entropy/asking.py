"""Asking the reasoner of `amplia.logic`, run by run, what `inference` cannot find at once.

A large language is sampled. Few of its conditionals follow, so a uniform sample would miss them.
The sample is stratified instead, by whether P, Z, QC or none of them is the first to infer a
conditional, and each query is weighted by the share of its stratum that it stands for.
"""

from collections.abc import Collection

import numpy as np

from amplia.logic.checker.table import SYSTEMS
from amplia.logic.deadline import check_time
from amplia.logic.reasoner import Reasoner, system_class
from amplia.probability.scoring.validation import Array
from amplia.probability.studies.entropy.inference import CHAIN, QC, Inferences, P, Z, infer
from amplia.probability.studies.entropy.language import Language
from amplia.probability.studies.entropy.sampling import RunBatch, Runs


def further_systems() -> dict[str, str]:
    """Each system whose inferences can be counted, with the paper's system that it extends."""
    return {
        name: Z if system.extends_z else P
        for name in SYSTEMS
        if (system := system_class(name)).orders_by_violations
    }


def inferred(batch: RunBatch, runs: Runs) -> Inferences:
    """What O, P, Z and QC infer among the queries of each run."""
    settings, language = batch.settings, runs.language
    if settings.is_small and settings.sample_size is None:
        return infer(language, runs.premises, runs.premise_probabilities)
    rng, size = batch.generator(for_queries=True), settings.sample_size or len(language)
    queries, weights = np.empty((batch.runs, size), dtype=int), np.empty((batch.runs, size))
    bounds = {system: np.full(queries.shape, np.nan) for system in CHAIN}
    z_premises = np.zeros(queries.shape, dtype=np.int64)
    for run in range(batch.runs):
        reasoner = Reasoner(runs.base(run))
        strata = _strata(language, runs.premises[run], reasoner)
        queries[run], weights[run] = _sample(rng, strata, size)
        for column, index in enumerate(queries[run]):
            if (stratum := strata[index]) < len(CHAIN):
                query = language.conditional(index)
                first = stratum - (CHAIN[stratum] == P and reasoner.entails(query, CHAIN[0]))
                support = reasoner.support(query, CHAIN[first])
                z_premises[run, column] = sum(1 << premise for premise in support.premises)
                for system in CHAIN[first:]:
                    bounds[system][run, column] = support.bound
    return Inferences(queries, weights, bounds, z_premises)


def _strata(language: Language, premises: Array, reasoner: Reasoner) -> Array:
    """For each conditional, the place in `CHAIN` of the first among P, Z and QC to infer it."""
    check_time()
    verifies, falsifies = (side.astype(np.float32) for side in language.sides(premises))
    # Adams's test: drop each premise that the rest tolerate outside the antecedent.
    left = np.ones((len(language.holds), len(premises)), dtype=np.float32)
    while True:
        free = left @ falsifies == 0
        kept = left * ((free & ~language.holds).astype(np.float32) @ verifies.T == 0)
        if np.array_equal(kept, left):
            break
        left = kept
    infinite = len(premises) + 1
    costs = [reasoner.partition.rank_of.get(index, infinite) + 1 for index in range(len(premises))]
    ranks = (falsifies.T * costs).max(axis=1).astype(np.uint8)
    least = np.where(language.holds, ranks, infinite).min(axis=1, initial=infinite)
    normal = (free, ranks == least[:, None], ranks == 0)
    accepted = [language.accepted(language.holds & each) for each in normal]
    return np.asarray(len(CHAIN) - np.sum(accepted, axis=0, dtype=np.int8))


def _sample(rng: np.random.Generator, strata: Array, size: int) -> tuple[Array, Array]:
    """An equal share of each stratum, and the weights. What a small one leaves goes to the rest."""
    members = sorted((np.flatnonzero(strata == each + 1) for each in range(len(CHAIN))), key=len)
    chosen, weights = list[int](), list[float]()
    for done, stratum in enumerate(members):
        if count := min(len(stratum), (size - len(chosen)) // (len(members) - done)):
            chosen += rng.choice(stratum, count, replace=False).tolist()
            weights += [len(stratum) / count] * count
    return np.array(chosen), np.array(weights)


def added_verdicts(
    runs: Runs, inferences: Inferences, systems: Collection[str]
) -> dict[str, Array]:
    """By system, where it infers what the system that it extends does not: runs by queries."""
    language, extended = runs.language, further_systems() if systems else {}
    added = {s: inferences.entailed(QC) & ~inferences.entailed(extended[s]) for s in systems}
    for run, queries in enumerate(inferences.queries if systems else ()):
        reasoner = Reasoner(runs.base(run))
        for system, verdicts in added.items():
            columns = np.flatnonzero(verdicts[run])
            kinds = _kinds(language, runs.premises[run], queries[columns])
            _, first, kind = np.unique(kinds, axis=0, return_index=True, return_inverse=True)
            asked = map(language.conditional, queries[columns[first]])
            answers = [reasoner.entails(query, system) for query in asked]
            verdicts[run, columns] = np.array(answers, dtype=bool)[kind.reshape(-1)]
    return added


def _kinds(language: Language, premises: Array, queries: Array) -> Array:
    """A row for each query; queries with equal rows have the same verdicts.

    These systems see of a world only the premises that it falsifies, and never prefer it to one
    that falsifies a subset of them. So it is enough to know which worlds are matched in this way
    by a verifying world, and which by a falsifying one.
    """
    falsifies = language.sides(premises)[1].T
    at_least_as_good = (falsifies[:, None] >= falsifies).all(axis=2).astype(np.float32)
    matched = (side.astype(np.float32) @ at_least_as_good.T > 0 for side in language.sides(queries))
    return np.hstack([np.packbits(side, axis=1) for side in matched])
