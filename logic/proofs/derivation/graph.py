"""A derivation as a directed acyclic graph, from its first step on."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import Any

from amplia.logic.checker.kinds.derivation import O_RULES, P_RULES, Shapes
from amplia.logic.checker.verdicts import licensed_bound
from amplia.logic.deadline import check_time
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import Formula
from amplia.logic.language.notation import number_json
from amplia.logic.proofs.record import Json, Record
from amplia.logic.systems.o import SystemO
from amplia.logic.systems.p import SystemP

PAPER_RULES = {SystemO.name: O_RULES, SystemP.name: P_RULES}


class ProofGraph:
    """Steps numbered from 1, with an edge from each step to those that cite it.

    A step is a node of `graph`, with these attributes: `conclusion`; `rule`; `inputs`, the steps
    cited; `given`, those of them that are cited as strict premises; `label`, for a PREMISE;
    `premises`, the indices of those on which it rests; and `at_least`, a bound that was typed.
    Nothing is checked here.
    """

    def __init__(self, base: Base, system: str) -> None:
        import networkx

        self.base, self.system = base, system
        self.graph = networkx.DiGraph()
        self.steps: Any = self.graph.nodes
        self.shapes = Shapes()

    def __len__(self) -> int:
        return len(self.graph)

    def premise(self, index: int, conclusion: Conditional | None = None) -> int:
        """Add a premise of the base, perhaps in another spelling, and give its number."""
        statement = self.base.statements[index]
        number = self.add("PREMISE", conclusion or statement.conditional)
        self.steps[number].update(label=statement.label, premises=frozenset([index]))
        return number

    def add(
        self, rule: str, conclusion: Conditional, *cited: int, given: Sequence[int] = ()
    ) -> int:
        """Add a step, and give its number."""
        check_time()
        number, inputs = len(self.graph) + 1, (*cited, *given)
        self.graph.add_node(
            number,
            conclusion=conclusion,
            rule=rule,
            inputs=inputs,
            given=tuple(given),
            label=None,
            premises=frozenset().union(*(self.steps[each]["premises"] for each in inputs)),
            at_least=None,
        )
        self.graph.add_edges_from((each, number) for each in inputs)
        return number

    def derive(
        self, rule: str, sides: tuple[Formula, Formula], *cited: int, given: Sequence[int] = ()
    ) -> int:
        """Add a step, unless a line that it cites says the same: then that line will do."""
        conclusion = Conditional(*sides)
        key = self.shapes.key(conclusion)
        same = next((each for each in (*cited, *given) if self.key(each) == key), None)
        return same or self.add(rule, conclusion, *cited, given=given)

    def conclusion(self, number: int) -> Conditional:
        conclusion: Conditional = self.steps[number]["conclusion"]
        return conclusion

    def key(self, number: int) -> tuple[Formula, Formula]:
        """What steps have in common whose conclusions the rules do not tell apart."""
        return self.shapes.key(self.conclusion(number))

    def cited(self, number: int) -> tuple[int, ...]:
        """The inputs of a step, other than its strict premises."""
        step = self.steps[number]
        inputs: tuple[int, ...] = step["inputs"]
        return inputs[: len(inputs) - len(step["given"])]

    def under(self, number: int) -> set[int]:
        """A step, and all on which it rests."""
        import networkx

        return {number, *networkx.ancestors(self.graph, number)}

    def bound(self, number: int) -> Fraction | None:
        """The bound that the premises of a step license."""
        return licensed_bound(
            self.base, self.steps[number]["premises"], self.system == SystemO.name
        )

    def pruned(self, last: int, query: Conditional) -> "ProofGraph":
        """Just what the last step needs, premises first, with no conclusion derived twice."""
        merged, last = self._copied(last)
        tidy, last = merged._copied(last)
        tidy.steps[last]["conclusion"] = query
        return tidy

    def _copied(self, last: int) -> "tuple[ProofGraph, int]":
        import networkx

        def place(number: int) -> tuple[bool, int]:
            step = self.steps[number]
            return (False, min(step["premises"])) if step["rule"] == "PREMISE" else (True, number)

        copy = ProofGraph(self.base, self.system)
        copy.shapes = self.shapes
        numbers: dict[int, int] = {}
        first: dict[tuple[Formula, Formula], int] = {}
        needed = self.graph.subgraph(self.under(last))
        for number in networkx.lexicographical_topological_sort(needed, place):
            step, key = self.steps[number], self.key(number)
            if step["rule"] == "PREMISE":
                first[key] = copy.premise(min(step["premises"]), step["conclusion"])
            elif key not in first:
                cited = [numbers[each] for each in self.cited(number)]
                given = sorted({numbers[each] for each in step["given"]})
                first[key] = copy.add(step["rule"], step["conclusion"], *cited, given=given)
            numbers[number] = first[key]
        return copy, numbers[last]

    def json(self, record: Record, rules: Collection[str]) -> Json:
        """The evidence for the kernel, which knows only the paper's rules and allows these."""
        steps = []
        for number, step in self.steps.items():
            source = {"label": step["label"]} if step["label"] else {"inputs": [*step["inputs"]]}
            entry = {
                "rule": step["rule"],
                **source,
                "conclusion": record.conditional(step["conclusion"]),
                "bound": number_json(self.bound(number)),
            }
            if step["at_least"]:
                entry["at_least"] = number_json(step["at_least"])
            steps.append(entry)
        is_usual = set(rules) == set(PAPER_RULES[self.system])
        return {"steps": steps} if is_usual else {"rules": list(rules), "steps": steps}
