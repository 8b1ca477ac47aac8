"""Drawing queries on which systems can be told apart.

Hardly any query drawn blindly follows in any system. So most are made from one or two of the
base's defaults, by the patterns that the systems dispute. No draw looks at a query's frequency.
"""

import random
from collections.abc import Iterator

from amplia.logic.deadline import check_time
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.comparisons import comparison_of
from amplia.logic.language.formula import TRUE, Formula, atom, conj, conjuncts, disj, neg, opposite
from amplia.probability.learning.observations import Observations, Tally, subjects_in

_LEAST_ROWS = 5
_TRIES_PER_QUERY = 30


def sampled_queries(
    base: Base, observed: Observations, among: Tally, count: int, seed: int
) -> list[Conditional]:
    """Up to `count` queries, each with a few of these rows, and no subject on both sides."""
    literals = [literal for literal in _literals(base) if observed[literal].true]
    defaults = [s.conditional for s in base.as_defaults.statements if not s.strict]
    rules = [
        rule for rule in defaults if observed[rule.antecedent].true & sum(observed[rule.consequent])
    ]
    if not (literals and rules):
        return []
    by_subject: dict[str, list[Conditional]] = {}
    for rule in rules:
        for subject in subjects_in(*rule.sides):
            by_subject.setdefault(subject, []).append(rule)
    lot = random.Random(seed)
    seen, found = set(map(_key, defaults)), list[Conditional]()
    for _ in range(count * _TRIES_PER_QUERY):
        check_time()
        rule = lot.choice(rules)
        subjects = subjects_in(*rule.sides)
        other = lot.choice(by_subject[lot.choice(subjects)]) if subjects else rule
        query = lot.choice(_variations(rule, other, *lot.choices(literals, k=3)))
        if _key(query) in seen or set(subjects_in(query.antecedent)) & set(
            subjects_in(query.consequent)
        ):
            continue
        seen.add(_key(query))
        varies = all(observed[query.consequent])
        if varies and observed.counts(query, among).known >= _LEAST_ROWS:
            found.append(query)
        if len(found) == count:
            break
    return found


def _variations(
    rule: Conditional, other: Conditional, x: Formula, y: Formula, z: Formula
) -> list[Conditional]:
    (a, b), (c, d) = rule.sides, other.sides
    sides = [
        (_both(a, x), b),  # Monotony.
        (_both(a, x, y), b),
        (_both(a, c), b),
        (_both(a, d), b),  # Cautious monotony.
        (a, d),  # Transitivity.
        (a, _both(b, d)),  # And.
        (_both(a, c), _both(b, d)),
        (disj(a, c), b),  # Or.
        (a, disj(b, x)),  # Right weakening.
        (opposite(b), opposite(a)),  # Contraposition.
        (_both(x, y), z),
    ]
    return [Conditional(*pair) for pair in sides if subjects_in(pair[1])] or [Conditional(TRUE, x)]


def _both(*parts: Formula) -> Formula:
    return conj(*dict.fromkeys(conjuncts(conj(*parts))))


def _key(query: Conditional) -> tuple[frozenset[Formula], ...]:
    return tuple(frozenset(conjuncts(side)) for side in query.sides)


def _literals(base: Base) -> Iterator[Formula]:
    for name in base.atoms:
        yield atom(name)
        comparison = comparison_of(name)
        if comparison is None or not isinstance(comparison.value, str):
            yield neg(atom(name))
