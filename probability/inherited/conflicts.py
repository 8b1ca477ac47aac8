"""Finding the sets of assumptions that are not admissible, from Farkas multipliers.

The known conflicts leave some choices. Each is tested, and one that fails yields a new conflict:
the assumptions whose multipliers force the case, or an antecedent, to probability 0. Once none
fails, these are the true choices, since each step of each order then goes as it would have.

Distributions can be mixed, so each antecedent is tested alone: on its own extract, and under just
the ways in which choices differ there. An antecedent that the z-algorithm ranks needs no program.
"""

from collections.abc import Iterator
from typing import NamedTuple

from amplia.logic.groups import connected
from amplia.logic.language.formula import TRUE, Formula, TruthTable, World, atoms_of
from amplia.probability.inherited.choices import Choices, Precedes, Rules, weakest
from amplia.probability.inherited.locality import Extract, without
from amplia.probability.inherited.premises import Premise, Setting
from amplia.probability.inherited.programs import Ceilings, Programs
from amplia.probability.inherited.signature import Signature

Conflicts = dict[Rules, Rules]
"""Sets of assumptions that are not admissible, each with the stated rules that take part."""

_FEW_CHOICES = 8


class Crowded(Exception):
    """These tied assumptions have more choices than the limit."""

    def __init__(self, tied: Rules) -> None:
        self.tied = tied


class Settled(NamedTuple):
    """The programs under the true choices, with the conflicts that leave those."""

    programs: Programs
    conflicts: Conflicts


class Parts:
    """Premises in parts that share no variable. Each is settled when a query first touches it.

    The stated premises must leave the case possible.
    """

    def __init__(
        self, setting: Setting, signature: Signature, precedes: Precedes, limit: int
    ) -> None:
        self.setting, self.limit = setting, limit
        self._signature, self._precedes = signature, precedes
        self._parts = [setting.premises]
        if setting.given is TRUE:
            self._parts = connected(setting.premises, lambda each: signature.of_atoms(each.atoms))
        self._part_of = {
            variable: number
            for number, part in enumerate(self._parts)
            for premise in part
            for variable in signature.of_atoms(premise.atoms)
        }
        self._known: dict[frozenset[int], Settled | Rules] = {}

    def outcomes(self, formula: Formula) -> tuple[Settled, dict[Rules, Ceilings]]:
        """The formula's part, and its ends under each choice that bears on it; or `Crowded`."""
        variables = self._signature.of_atoms(atoms_of([formula]))
        numbers = frozenset(self._part_of[each] for each in variables if each in self._part_of)
        if variables and self.setting.given is not TRUE:
            numbers = frozenset([0])
        if numbers not in self._known:
            self._known[numbers] = self._settled(
                [p for n in sorted(numbers) for p in self._parts[n]]
            )
        if isinstance(part := self._known[numbers], frozenset):
            raise Crowded(part)
        tied = part.programs.locality.around(formula).tied
        if len(every := part.programs.choices.among(tied)) > self.limit:
            raise Crowded(tied)
        return part, {left_out: part.programs.ceilings(formula, left_out) for left_out in every}

    def _settled(self, premises: list[Premise]) -> Settled | Rules:
        """Or else, tied assumptions that have too many choices to test."""
        conflicts: Conflicts = {}
        while True:
            choices = Choices(conflicts, self._precedes, self.limit)
            programs = Programs(premises, self.setting.given, self._signature, choices)
            search = _Search(programs, self._precedes)
            if not (found := search.conflicts()):
                return search.crowded or Settled(programs, conflicts)
            earlier = (each for each in conflicts if not any(new < each for new in found))
            conflicts = {each: conflicts[each] for each in earlier} | found


class _Search:
    """One test of all choices."""

    def __init__(self, programs: Programs, precedes: Precedes) -> None:
        self._programs, self._choices, self._precedes = programs, programs.choices, precedes
        self._found: Conflicts = {}
        self._reached: set[tuple[Formula, Rules]] = set()
        """Antecedents that are possible under the choices that leave out these of their extract."""
        self._waiting: dict[str, list[tuple[Formula, list[str]]]] = {}
        self.crowded: Rules = frozenset()
        """Tied assumptions that have too many choices to test."""

    def conflicts(self) -> Conflicts:
        """Some new conflicts; none only if each choice that could be tested is admissible."""
        programs = self._programs
        if not any(each.role == "optional" and each.constrains for each in programs.premises):
            return {}
        for extract in programs.locality.cores():
            self._test(programs.given, extract, [])
        if self._found or self.crowded:
            return self._found
        owners: dict[Formula, list[int]] = {}
        for premise in self._unranked():
            owners.setdefault(premise.antecedent, []).append(premise.rule)
        owners.pop(programs.given, None)
        for antecedent in owners:
            if names := atoms_of([antecedent]):
                self._waiting.setdefault(names[0], []).append((antecedent, names))
        # Rules tend to come after those that they build on, and a large extract serves many.
        for antecedent, rules in reversed(owners.items()):
            self._test(antecedent, programs.locality.around(antecedent), rules)
        return self._found

    def _unranked(self) -> list[Premise]:
        """The assumptions that the z-algorithm leaves under some choice."""
        premises, choices = self._programs.premises, self._choices
        encoding = self._programs.signature.encoding(premise.default for premise in premises)
        positions = {premise: position for position, premise in enumerate(premises)}
        every = choices.among(choices.tied) if len(choices.tied) <= _FEW_CHOICES else []
        left: set[int] = set()
        for left_out in every if 0 < len(every) <= _FEW_CHOICES else [Rules()]:
            kept = [positions[premise] for premise in without(premises, left_out)]
            left.update(encoding.untolerated(kept))
        return [premises[each] for each in sorted(left) if premises[each].role == "optional"]

    def _test(self, formula: Formula, extract: Extract, owners: list[int]) -> None:
        """That the case, or the antecedent of these rules, is possible under each choice.

        Where the base alone rules an antecedent out, its assumptions change nothing.
        """
        if not extract.assumes:
            return
        tied = extract.tied | self._choices.tied.intersection(owners)
        every = self._choices.among(tied)
        if len(every) > self._choices.limit:
            # A new conflict in the first few may yet settle some ties.
            self.crowded, every = tied, every[:_FEW_CHOICES]
        tried: set[Rules] = set()
        for left_out in every:
            kept = [rule for rule in owners if rule not in left_out]
            key = formula, left_out & extract.tied
            if (kept or not owners) and key not in self._reached:
                tried.update(self._harvest(formula, extract, kept, left_out, tried))

    def _harvest(
        self,
        formula: Formula,
        extract: Extract,
        owners: list[int],
        left_out: Rules,
        tried: set[Rules],
    ) -> Iterator[Rules]:
        """The conflicts of a choice. After each, a member is left out so as to find the next."""
        if any(each.isdisjoint(left_out) for each in tried):
            return
        is_choice = True
        while True:
            ceiling, worlds = self._programs.possibility(formula, extract, left_out)
            if ceiling.value:
                if is_choice:
                    self._note(worlds, extract, left_out)
                return
            grounds = list(ceiling.grounds())
            members = frozenset(each.rule for each in grounds if each.role == "optional")
            stated = frozenset(each.rule for each in grounds if each.role == "stated")
            is_whole = not owners or not members.isdisjoint(owners)
            for conflict in [members] if is_whole else [members | {rule} for rule in owners]:
                self._found[conflict] = stated
                yield conflict
            last = weakest(conflict, self._precedes)[-1]
            owners = [rule for rule in owners if rule != last] or owners
            near = (each.rule for each in ceiling.premises if each.role == "optional")
            if last in owners or last not in near:
                return
            left_out, is_choice = left_out | {last}, False

    def _note(self, worlds: list[World], extract: Extract, left_out: Rules) -> None:
        """One distribution often makes many antecedents possible."""
        table = TruthTable.of_worlds(worlds)
        for name in extract.atoms:
            for antecedent, names in self._waiting.get(name, ()):
                if extract.atoms.issuperset(names) and table[antecedent]:
                    tied = self._programs.locality.around(antecedent).tied
                    if tied <= extract.tied:
                        self._reached.add((antecedent, left_out & tied))
