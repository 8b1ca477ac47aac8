"""The proofs that the rules of O and P keep their bounds, for people and programs."""

from collections.abc import Iterable, Iterator

from amplia.logic.checker.kinds.derivation import O_RULES, P_RULES
from amplia.logic.errors import InputError
from amplia.probability.checker.polynomials import expression_text
from amplia.probability.proofs.soundness import (
    SCHEMES,
    keeps_the_minimum,
    keeps_the_sum,
)
from amplia.render.results import Result, ResultTable

_SYSTEMS = {
    "O": (O_RULES, keeps_the_minimum, "the least probability of its premises"),
    "P": (P_RULES, keeps_the_sum, "1 minus the sum of its premises' risks"),
}


class Soundness(Result):
    """sympy's proofs that these rules, or all of O and P, keep the bounds that they license."""

    columns = ("system", "rule", "scheme", "case", "ceiling", "margin")

    def __init__(self, rules: str | Iterable[str] = ()) -> None:
        words = rules.split(",") if isinstance(rules, str) else rules
        names = [word.strip().upper() for word in words] or list(SCHEMES)
        for name in names:
            if name not in SCHEMES:
                raise InputError(
                    f"there is no primitive rule '{name}'; choose from {', '.join(SCHEMES)}"
                )
        self._records: list[dict[str, object]] = []
        for system, (own, prove, _) in _SYSTEMS.items():
            for rule in (rule for rule in own if rule in names):
                if (margins := prove(rule)) is None:
                    raise ArithmeticError(f"sympy did not prove that {rule} keeps its bound")
                *premises, conclusion = map(str, SCHEMES[rule])
                scheme = f"{' and '.join(premises) or 'nothing'} gives {conclusion}"
                for empty, ceiling, margin in margins:
                    case = " and ".join(str(position + 1) for position in empty) or "none"
                    row = system, rule, scheme, case, ceiling, expression_text(margin)
                    self._records.append(dict(zip(self.columns, row, strict=True)))

    def records(self) -> list[dict[str, object]]:
        return [dict(record) for record in self._records]

    def sections(self) -> Iterator[ResultTable | str]:
        yield (
            "A conditional's risk is 1 minus its probability, and 0 if its antecedent has no mass. "
            "m101 is the mass of a & !b & c, and so on. Each row is an identity that sympy has "
            "just derived. Its right side is never negative, so the conclusion's risk is at most "
            "the ceiling. The mean risk is weighted by the antecedents' masses."
        )
        header = ["premises without mass", "ceiling", "ceiling - conclusion's risk"]
        for system, rule, scheme in dict.fromkeys((*r.values(),)[:3] for r in self._records):
            own = (r for r in self._records if (r["system"], r["rule"]) == (system, rule))
            rows = [[str(record[name]) for name in self.columns[3:]] for record in own]
            title = f"{rule} in {system} keeps {_SYSTEMS[str(system)][2]}: {scheme}"
            yield ResultTable(title, header, rows, len(header))
