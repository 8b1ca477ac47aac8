"""Showing the cases in which penalties that reject a query would contradict themselves."""

from collections.abc import Iterable, Iterator

from amplia.logic.checker.kinds.c_cases import QUERY, FarkasCase, Rival, outcome_of
from amplia.logic.proofs.c_cases import CaseAnalysis, atoms_set
from amplia.logic.proofs.worlds import without_accidents
from amplia.render.evidence.c_penalties import PENALTIES
from amplia.render.proofs.blocks import Block, Part, ProofTable
from amplia.render.proofs.phrasing import Phrasing, conjunction

_MOST_CASES_TO_SHOW = 4
_MOST_LABELS = 12


def blocks(evidence: CaseAnalysis, phrasing: Phrasing) -> Iterator[Block]:
    cases = evidence.cases
    shown = cases if phrasing.expand else cases[:_MOST_CASES_TO_SHOW]
    yield [PENALTIES]
    if not cases:
        yield ["No possible world falsifies the query."]
        return
    yield ["Suppose that some penalties accept every premise, and not the query."]
    yield [
        "Let Q be a cheapest world that falsifies the query. No world that verifies the query "
        "costs less than Q."
    ]
    if len(evidence.picks) > 1:
        yield [
            "Let V(n) be a cheapest world that verifies premise n. Each world that falsifies "
            "premise n costs more than V(n)."
        ]
    yield ["A world that gives up any premise costs more than 0, since that premise is accepted."]
    if named := sorted({index for case in shown for index in _named(case)}):
        yield ["Below, p(n) is the penalty of premise n."]
        yield phrasing.premises(named)
    yield [
        "In each case, add up the inequalities. No penalty then counts more often on the left than "
        "on the right, and yet the left is greater: a contradiction."
    ]
    for number, case in enumerate(shown, 1):
        yield from _case(f"Case {number}" if len(cases) > 1 else "The only case", case, phrasing)
    if len(shown) < len(cases):
        yield [f"There are {len(cases)} cases in all. Expand the proof to see the others."]
    yield ["No other case is possible, so there are no such penalties."]
    yield from phrasing.all_ranks()


def _named(case: FarkasCase) -> Iterator[int]:
    for name, premises in case.given.items():
        yield from premises if name == QUERY else [name, *premises]
    for rival, _ in case.rows:
        yield from rival.falsified


def _case(title: str, case: FarkasCase, phrasing: Phrasing) -> Iterator[Block]:
    facts = [
        f"{_pick(name, phrasing)} gives up {phrasing.labels(sorted(premises))}"
        for name, premises in case.given.items()
        if premises
    ]
    starts = {rival.start for rival, _ in case.rows if rival.start is not None}
    if starts:
        facts.append("each world below is as described, and costs at most its left side")
    yield [f"{title}: {'; '.join(facts)}." if facts else f"{title}:"]
    rows = [_row(rival, multiplier, case, starts, phrasing) for rival, multiplier in case.rows]
    yield ProofTable(["times", "inequality", "since this world", "is"], rows)


def _row(
    rival: Rival, multiplier: int, case: FarkasCase, starts: set[int], phrasing: Phrasing
) -> list[Part]:
    left = _penalties(rival.falsified, phrasing)
    if rival.start is not None and rival.inherited:
        few = len(rival.inherited) <= _MOST_LABELS or phrasing.expand
        which = (
            phrasing.labels(sorted(rival.inherited)) if few else f"{len(rival.inherited)} premises"
        )
        left.append(f"(what {_pick(rival.start, phrasing)} pays for {which})")
    if rival.of is None:
        right, outcome = [], "gives up a premise"
    else:
        name, is_query = _pick(rival.of, phrasing), rival.of == QUERY
        verb = "falsifies" if is_query == rival.same else "verifies"
        outcome = f"{verb} {'the query' if is_query else phrasing.labels([rival.of])}"
        is_whole = rival.of in starts
        right = [f"cost({name})"] if is_whole else _penalties(case.given[rival.of], phrasing)
    sides = (" + ".join(side) or "0" for side in (left, right))
    inequality = (" > " if rival.is_strict else " >= ").join(sides)
    return [str(multiplier), inequality, outcome, _world(rival, phrasing)]


def _world(rival: Rival, phrasing: Phrasing) -> Part:
    question = phrasing.question
    if rival.start is None:
        base, query = question.base, question.query
        if rival.of is None:
            outcome = [base.statements[index].conditional.falsified for index in rival.falsified]
        else:
            outcome = [outcome_of(base, query, rival.of, rival.same)]
        world = without_accidents(question.reasoner, atoms_set(rival, True), outcome)
        return phrasing.world(world, rival.falsified)
    start = _pick(rival.start, phrasing)
    names = [name for name in question.base.atoms_with(question.query) if name in rival.setting]
    changes = conjunction((name, rival.setting[name]) for name in names)
    return f"{start}, but with {changes}" if names else start


def _pick(name: int, phrasing: Phrasing) -> str:
    return "Q" if name == QUERY else f"V({phrasing.labels([name])})"


def _penalties(premises: Iterable[int], phrasing: Phrasing) -> list[str]:
    return [f"p({phrasing.labels([index])})" for index in sorted(premises)]
