"""What a case says, what it leaves unstated, and what depends on that."""

from collections.abc import Iterable, Sequence

from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.comparisons import subject_of
from amplia.logic.language.formula import Formula, atom, atoms_of, conj, neg
from amplia.logic.reasoner import Reasoner, system_class
from amplia.logic.reasons.case import backbone
from amplia.logic.reasons.circumscription import Circumscription, RefiningSolver, WorldTerm
from amplia.logic.reasons.justifications import near
from amplia.logic.reasons.outcomes import NormalPair, SubjectOutcome
from amplia.logic.reasons.subjects import subjects
from amplia.logic.systems.w import SystemW
from amplia.logic.systems.z import RankOrder


def case_names(*bases: Base) -> list[str]:
    """What a case sets: the inputs, or if none are declared, the names that no rule concludes."""
    if inputs := [name for base in bases for name in base.inputs]:
        return list(dict.fromkeys(inputs))
    rules = (rule for base in bases for rule in base.as_defaults.statements)
    concluded = subjects(*(result for rule in rules for result in _results(rule)))
    names = dict.fromkeys(name for base in bases for name in base.atoms_by_subject)
    return [name for name in names if name not in concluded]


def _results(rule: Statement) -> Sequence[Formula]:
    """What a rule concludes. `x <-> a & b` defines x, and a constraint such as `a | b` nothing."""
    strict = rule.strict
    if strict is None:
        return [rule.conditional.consequent]
    if rule.declares or (strict.op == "implies" and strict.args[0].op != "true"):
        return () if rule.declares else strict.args[1:]
    return [side for side in strict.args if len(subjects(side)) == 1][:1]


def closed(reasoner: Reasoner, case: Formula) -> Formula:
    """The case with each Boolean input false that it leaves unstated, and that can be."""
    base = reasoner.base
    stated = set(atoms_of([case]))
    names = [n for n in reasoner.whole.derived(_case_names) if n not in base.attributes]
    with reasoner.working():
        solver = reasoner.encoding.solver
        given = reasoner.possible() + solver.literals(case)
        false = {-solver.literal(atom(name)): name for name in names if name not in stated}
        while not solver.solve([*given, *false]):
            # One of these must hold, and the case does not say which.
            if not (needed := solver.minimal_core(given, list(false))):
                return case
            false = {literal: name for literal, name in false.items() if literal not in needed}
    return conj(case, *(neg(atom(name)) for name in false.values()))


def _case_names(reasoner: Reasoner) -> list[str]:
    return case_names(reasoner.stated)


def unstated(reasoner: Reasoner, case: Formula) -> list[str]:
    """The atoms of inputs whose values a possible case and the strict statements leave open."""
    base = reasoner.base
    atoms = [atom(name) for each in base.inputs for name in base.atoms_by_subject[each]]
    if not atoms:
        return []
    with reasoner.working():
        solver = reasoner.encoding.solver
        given = reasoner.possible() + solver.literals(case)
        known = set(backbone(solver, given, [*atoms, *map(neg, atoms)]))
    return [each.name for each in atoms if known.isdisjoint((each, neg(each)))]


def undoing_inputs(reasoner: Reasoner, query: Conditional, system: str) -> list[str]:
    """If a conclusion fails under some setting of the unstated inputs, those that it turns on."""
    case, goal = query.sides
    inputs = UnstatedInputs(reasoner, case, system, names := unstated(reasoner, case))
    if not names or not inputs.failing([goal]):
        return []
    found = inputs.deciding(n for n in reasoner.base.atoms_by_subject if n in subjects(goal))
    # A compound can fail while each of its names has the same values as ever.
    return found or list(dict.fromkeys(map(subject_of, names)))


class UnstatedInputs:
    """What becomes of one case under each setting of the inputs that it leaves unstated.

    A system that does not compare worlds by ranks is held to W.
    """

    def __init__(
        self, reasoner: Reasoner, case: Formula, system: str, names: Sequence[str]
    ) -> None:
        self._reasoner, self._case, self._names = reasoner, case, names
        traits = system_class(system)
        self._order = traits if issubclass(traits, RankOrder) else SystemW

    def failing(self, formulas: Sequence[Formula]) -> set[Formula]:
        """Those of the formulas that do not follow under some setting."""
        solver, asked = RefiningSolver(), atoms_of(formulas)
        fixed = {name: solver.fresh() for name in self._names}
        worlds = Circumscription(solver, self._order_near(asked), fixed, self._case, asked)
        term = worlds.normal_world()
        left = {formula: -term.literal(formula) for formula in formulas}
        with solver.checking(worlds.check):
            while left and solver.solve([solver.any_of(left.values())]):
                left = {f: literal for f, literal in left.items() if literal not in solver.model()}
        return set(formulas).difference(left)

    def deciding(self, about: Iterable[str]) -> list[str]:
        """The inputs on which the outcome for some of these subjects depends."""
        groups, solver = self._reasoner.base.atoms_by_subject, RefiningSolver()
        about = list(about)
        order = self._order_near(name for subject in about for name in groups[subject])
        settings = [{name: solver.fresh() for name in self._names} for _ in range(2)]
        one, other = (NormalPair(solver, order, fixed, self._case) for fixed in settings)
        differing: dict[str, list[int]] = {}
        for name in self._names:
            literal = solver.differing(settings[0][name], settings[1][name])
            differing.setdefault(subject_of(name), []).append(literal)
        changed = {subject: solver.any_of(literals) for subject, literals in differing.items()}
        solver.prefer([-literal for literal in changed.values()])
        found: set[str] = set()
        for subject in (each for each in about if each in order.ranked.base.atoms_by_subject):
            if len(found) == len(changed):
                break
            outcome = SubjectOutcome(other, subject)
            value = {name: one.first.atoms[name] for name in groups[subject]}
            is_lost = outcome.lacks(WorldTerm(solver, value, []))
            with solver.checking(one.worlds.check, other.worlds.check, outcome.check_lacking):
                while solver.solve(same := [is_lost, *(-changed[name] for name in found)]):
                    model = solver.least(same, solver.model(), list(changed.values()))
                    found.update(name for name, literal in changed.items() if literal in model)
            solver.add([-is_lost])
        return [name for name in changed if name in found]

    def _order_near(self, names: Iterable[str]) -> RankOrder:
        return self._order(near(self._reasoner, [*atoms_of([self._case]), *self._names, *names]))
