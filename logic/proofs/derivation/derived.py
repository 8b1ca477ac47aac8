"""The derived rules: their names, the systems that have them, and when they apply.

A name with a plus is the wide form of one of the paper's rules. A step goes by the plain name, and
only a list of the rules allowed tells the two apart.
"""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from amplia.logic.checker.kinds.derivation import INPUTS, O_RULES, P_RULES
from amplia.logic.errors import InputError, Place
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import Formula, conj, disj, iff, implies, neg, opposite
from amplia.logic.proofs.derivation.graph import ProofGraph
from amplia.logic.systems.o import SystemO
from amplia.logic.systems.p import SystemP

_IN_BOTH = ("SUP", "S", "LLE+", "RW+")
SYSTEM_RULES = {
    SystemO.name: (*O_RULES, *_IN_BOTH, "XOR+"),
    SystemP.name: (*P_RULES, *_IN_BOTH, "VCM", "AND+", "OR+"),
}
ALL_RULES = (*INPUTS, *_IN_BOTH, "XOR+", "AND+", "OR+")
JOINING = ("AND", "OR", "XOR")
"""The rules whose wide form takes any number of lines."""
WITH_STRICT = ("SUP", "S", "LLE", "RW", "XOR")
"""The rules whose side condition may use the strict premises that a step cites."""
_OTHER_NAMES = {"CUT": "CC", "CT": "CC", "CMON": "CM", "ID": "REF", "SCL": "SUP"}


def rule_name(word: str) -> str:
    """The name that this manual has for a rule."""
    return _OTHER_NAMES.get(word.upper(), word.upper())


def rule_names(texts: str | Iterable[str], place: Place | None = None) -> tuple[str, ...]:
    """The rules in a list that a user gives. A wide form includes the plain one."""
    text = texts if isinstance(texts, str) else ",".join(map(str, texts))
    names = [rule_name(word) for word in re.findall(r"[^\s,;]+", text)]
    for name in names:
        if name not in (*ALL_RULES, "PREMISE"):
            raise InputError(no_such_rule(name), place)
    return tuple(rule for rule in ALL_RULES if rule in names or f"{rule}+" in names)


def no_such_rule(name: str) -> str:
    """What to say about an unknown name."""
    name, known = name[:40], ["PREMISE", *(r for r in ALL_RULES if "+" not in r), *_OTHER_NAMES]
    swapped = [rule for rule in known if sorted(rule) == sorted(name)]
    if near := swapped or get_close_matches(name, known, 1):
        return f"there is no rule {name}; the nearest name is {near[0]}"
    return f"there is no rule {name}; the rules are {', '.join(ALL_RULES)}"


def counterexample(rule: str, new: Conditional, cited: list[Conditional]) -> list[Formula]:
    """For a rule with a side condition, what is true in a world that goes against it."""
    a, b = new.sides
    if rule == "SUP":
        return [a, neg(b)]
    if rule == "RW":
        return [cited[0].consequent, neg(b), a]
    if rule == "XOR":
        return [overlap([line.antecedent for line in cited])]
    return [neg(iff(cited[0].antecedent, a if rule == "LLE" else conj(a, b.args[0])))]


def side_condition(proof: ProofGraph, number: int, is_plain: bool) -> Formula | None:
    """The tautology that a step needs, if any."""
    step = proof.steps[number]
    rule, new = step["rule"], step["conclusion"]
    cited = [proof.conclusion(each) for each in proof.cited(number)]
    if rule not in WITH_STRICT:
        return None
    if rule == "SUP":
        condition = new.material
    elif rule == "RW":
        condition = implies(cited[0].consequent if is_plain else cited[0].verified, new.consequent)
    else:
        condition = opposite(*counterexample(rule, new, cited))
    strict = [opposite(proof.conclusion(each).antecedent) for each in step["given"]]
    return implies(conj(*strict), condition) if strict else condition


def overlap(cases: list[Formula]) -> Formula:
    """That at least two of several cases hold. Halving them keeps its size at n log n."""
    left, right = cases[: (len(cases) + 1) // 2], cases[(len(cases) + 1) // 2 :]
    within = (overlap(half) for half in (left, right) if len(half) > 1)
    return disj(conj(disj(*left), disj(*right)), *within)
