"""Holding a base to its `input` lines."""

from collections.abc import Iterable
from dataclasses import replace

from amplia.logic.language.base import Base, Statement
from amplia.logic.language.comparisons import subject_of
from amplia.logic.language.formula import atoms_of
from amplia.logic.language.notation import KB


def with_inputs(base: Base, names: Iterable[str]) -> Base:
    """The base with these inputs. Those that are no attributes are atoms, even if unused."""
    inputs = tuple(dict.fromkeys(names))
    atoms = dict.fromkeys((*base.declared, *inputs))
    declared = tuple(name for name in atoms if name not in base.attributes)
    return replace(base, inputs=inputs, declared=declared) if inputs else base


def concluded_input(base: Base) -> tuple[Statement, str] | None:
    """The first default that has an input in its result, with the complaint."""
    inputs = set(base.inputs)
    for rule in base.as_defaults.statements if inputs else ():
        for name in map(subject_of, atoms_of([rule.conditional.consequent])):
            if name in inputs:
                complaint = "is an input, which only a case can say, so no default may conclude it"
                return rule, f"{KB.spell(name)} {complaint}"
    return None
