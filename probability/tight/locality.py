"""The part of a large base within which its numbers can clash.

Take the locality module of the premises that have two limits. A distribution that meets the module
meets the whole base once all other atoms are false, since no other premise is then falsified. And
if tolerating worlds rank some other premises, tiny masses on those worlds give their antecedents a
positive probability, provided that the module leaves room for each of the worlds.
"""

from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.formula import Formula, World, atom, atoms_of, conj, disj, neg
from amplia.logic.reasons.modules import Modules
from amplia.probability.checker.constraints import Constraints, assessed, possibility
from amplia.probability.tight.coherence.layers import tolerating_worlds
from amplia.probability.tight.search.program import Program

_MOST_EXCLUDED = 30


def clashing_part(whole: Base) -> Base:
    """Premises that are unsatisfiable if the base is, and force to 0 each antecedent it does."""
    base = Base(tuple(statement for statement in whole.statements if statement.lower is not None))
    rules, everything = base.statements, range(len(base.statements))
    modules = Modules(Base(tuple(Statement("", _limited(rule)) for rule in rules)))
    two_sided = [i for i, rule in enumerate(rules) if rule.lower != 0 and rule.upper != 1]
    core = modules.around(atoms_of(side for i in two_sided for side in rules[i].conditional.sides))
    inside = {*core.premises, *two_sided}
    program = Program(base, sorted(inside))
    outside = [index for index in everything if index not in inside]
    if assessed(base, outside) and program.feasibility.value:
        excluded = [neg(conj(*Constraints.of(base, everything).certain))]
        while True:
            worlds, left = tolerating_worlds(base, outside, disj(*excluded))
            cells = dict.fromkeys(_cell(world, core.atoms) for world in worlds)
            if not (null := [c for c in cells if not program.maximum(possibility(c)).value]):
                break
            excluded += null
            if len(excluded) > _MOST_EXCLUDED:
                return base
        doubtful = assessed(base, left)
        names = atoms_of(side for index in doubtful for side in rules[index].conditional.sides)
        inside.update(doubtful, modules.around(names, core).premises)
    return Base(tuple(rules[index] for index in sorted(inside)))


def _limited(rule: Statement) -> Conditional:
    """The conditional to which a premise with one limit gives a lower limit."""
    return rule.conditional if rule.upper == 1 else rule.conditional.contrary


def _cell(world: World, names: frozenset[str]) -> Formula:
    return conj(*(atom(name) if name in world else neg(atom(name)) for name in sorted(names)))
