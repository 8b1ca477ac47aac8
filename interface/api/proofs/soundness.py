"""The proofs that the rules of O and P keep their bounds."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from amplia.api.result import TableResult
from amplia.logic.checker.kinds.derivation import O_RULES, P_RULES
from amplia.logic.errors import InputError
from amplia.logic.systems.o import SystemO
from amplia.logic.systems.p import SystemP
from amplia.probability.proofs.soundness import SCHEMES, keeps_the_minimum, keeps_the_sum

_SYSTEMS = {
    SystemO.name: (O_RULES, keeps_the_minimum, "the least probability of its premises"),
    SystemP.name: (P_RULES, keeps_the_sum, "1 minus the sum of its premises' risks"),
}


class Identity(NamedTuple):
    """Where the premises at the positions `empty` have no mass, a ceiling less the risk is this."""

    system: str
    rule: str
    keeps: str
    empty: Sequence[int]
    ceiling: str
    margin: Any


class Soundness(TableResult):
    """sympy's proofs that these rules, or all of O and P, keep the bounds that they license.

    >>> Soundness("AND").records()[0]["margin"]
    'm100/(m100 + m101 + m110 + m111)'
    """

    _view_name = "rules:SoundnessView"

    def __init__(self, rules: str | Iterable[str] = ()) -> None:
        words = rules.split(",") if isinstance(rules, str) else rules
        names = [word.strip().upper() for word in words] or list(SCHEMES)
        for name in names:
            if name not in SCHEMES:
                raise InputError(
                    f"there is no primitive rule '{name}'; choose from {', '.join(SCHEMES)}"
                )
        self.identities: list[Identity] = []
        for system, (own, prove, keeps) in _SYSTEMS.items():
            for rule in (rule for rule in own if rule in names):
                if (margins := prove(rule)) is None:
                    raise ArithmeticError(f"sympy did not prove that {rule} keeps its bound")
                self.identities.extend(Identity(system, rule, keeps, *each) for each in margins)
