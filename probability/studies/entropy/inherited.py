"""Inherited intervals in the study: their lower ends, for what W adds to P."""

from contextlib import suppress

import numpy as np

from amplia.logic.reasoner import Reasoner
from amplia.logic.systems.w import SystemW
from amplia.probability.inherited.case import TooManyChoices, inheritance_of
from amplia.probability.scoring.validation import Array
from amplia.probability.studies.entropy.asking import added_verdicts
from amplia.probability.studies.entropy.inference import Inferences, Z
from amplia.probability.studies.entropy.sampling import Runs


def lower_ends(runs: Runs, asked: Inferences) -> Array:
    """Runs by queries. It is 0 for other conditionals, and where the interval is refused."""
    added = asked.added(Z) | added_verdicts(runs, asked, [SystemW.name])[SystemW.name]
    lowers = np.zeros(added.shape)
    for run, queries in enumerate(asked.queries):
        reasoner = Reasoner(runs.base(run))
        # In the order of the language, queries about one case follow each other.
        for column in sorted(np.flatnonzero(added[run]), key=queries.__getitem__):
            case, result = runs.language.conditional(queries[column]).sides
            inheritance = inheritance_of(reasoner, case)
            with suppress(TooManyChoices):
                if inheritance.is_possible:
                    lowers[run, column] = inheritance.interval(result).lower
    return lowers
