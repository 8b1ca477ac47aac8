"""Finding a derivation in O or P."""

from collections.abc import Collection

from amplia.logic.checker.kinds.derivation import INPUTS
from amplia.logic.language.base import Conditional
from amplia.logic.proofs.derivation.construction import by_quasi_conjunction, in_o, in_p
from amplia.logic.proofs.derivation.derived import SYSTEM_RULES
from amplia.logic.proofs.derivation.evidence import Derivation
from amplia.logic.proofs.derivation.graph import ProofGraph
from amplia.logic.proofs.derivation.search import BackwardSearch
from amplia.logic.proofs.derivation.writer import Writer
from amplia.logic.proofs.evidence import Question
from amplia.logic.systems.o import SystemO
from amplia.logic.systems.p import SystemP

# The work that the search may do, by the size of the formulas: most where a person might read on.
_BUDGETS = ((120, 40_000), (400, 15_000))
_CONFINED_BUDGET = 150_000
_SAT_SLOWDOWN = 3


def find(question: Question) -> Derivation | None:
    system = SystemO.name if question.system == SystemO.name else SystemP.name
    if not question.reasoner.entails(question.query, system):
        return None
    return Derivation(min(_candidates(question, system), key=len))


def find_within(question: Question, rules: Collection[str]) -> Derivation | None:
    """A derivation by these rules alone, if the search finds one.

    The premises with the best bound in P may need rules that those of O do not, so both are tried.
    """
    for system in (
        (SystemO.name,)
        if set(rules) <= set(SYSTEM_RULES[SystemO.name])
        else (SystemP.name, SystemO.name)
    ):
        if question.reasoner.entails(question.query, system) and (
            found := _within(question, system, rules)
        ):
            found.system = question.system
            return Derivation(found, rules)
    return None


def _within(question: Question, system: str, rules: Collection[str]) -> ProofGraph | None:
    query, premises = question.query, question.premises_in(system)
    candidates, writer = (
        _candidates(question, system),
        Writer(question.base, system, premises, query),
    )
    if (
        system == SystemP.name and writer.defaults
    ):  # It needs no OR, so AND with the rules of O will do.
        last = by_quasi_conjunction(writer, query.sides, writer.defaults)
        candidates.append(writer.proof.pruned(last, query))
    expanded = (Derivation(each).expanded_to(rules) for each in candidates)
    found = [each for each in expanded if Derivation(each).forms <= set(rules)]
    with_strict = set(SYSTEM_RULES[system]).difference(INPUTS) <= set(rules)
    writer = Writer(question.base, system, premises, query, with_strict)
    budget = _budget(writer, query) if found else _CONFINED_BUDGET
    if last := BackwardSearch(writer, rules, budget).shortest(query.sides):
        found.insert(0, writer.proof.pruned(last, query))
    return min(found, key=len, default=None)


def _candidates(question: Question, system: str) -> list[ProofGraph]:
    """What the search finds by all the system's rules, and the general construction."""
    query, premises = question.query, question.premises_in(system)
    writer = Writer(question.base, system, premises, query)
    if system == SystemO.name:
        null, _, chosen, _ = SystemO(question.reasoner).cover(query, premises)
        assert chosen is not None
        lines = ([writer.lines[index] for index in part] for part in (null, chosen))
        general = in_o(writer, query.sides, *lines)
    else:
        general = in_p(writer, query.sides, writer.defaults)
    search = BackwardSearch(
        writer, SYSTEM_RULES[system], _budget(writer, query), system == SystemP.name
    )
    lasts = dict.fromkeys([search.shortest(query.sides, general), general])
    return [writer.proof.pruned(last, query) for last in lasts]


def _budget(writer: Writer, query: Conditional) -> int:
    sides = [*query.sides, *(side for line in writer.defaults for side in writer.sides(line))]
    size = sum(map(writer.semantics.size, sides))
    budget = next((work for largest, work in _BUDGETS if size <= largest), 0)
    return budget if writer.semantics.by_table else budget // _SAT_SLOWDOWN
