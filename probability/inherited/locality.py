"""The premises that can bear on some atoms: any distribution that meets them extends to the rest.

A variable is barren if, whatever the others do, it can be distributed so as to meet all premises
that mention it. Removing barren variables one by one, as one prunes a Bayesian network, orders
them. A formula then needs only the premises that went with its variables, and with the variables
of those. Where that narrows to one atom, the atom's own interval stands for all that lies behind
it, so that a chain or a tree takes one small program for each link.

The premises that no removal takes fall into cores, of which a formula needs its locality module.
"""

import heapq
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from amplia.logic.checker.fields import scaled
from amplia.logic.concurrency import cached
from amplia.logic.deadline import check_time
from amplia.logic.groups import connected
from amplia.logic.language.base import Base, Statement
from amplia.logic.language.formula import Formula, TruthTable, World, atom, atoms_of
from amplia.logic.reasons.modules import Modules
from amplia.probability.checker.constraints import Constraints
from amplia.probability.inherited.choices import Choices, Rules
from amplia.probability.inherited.premises import Premise, flattened
from amplia.probability.inherited.signature import Signature
from amplia.probability.variables import Mask

_MOST_CELLS = 2**16
"""In all tables for one test of a variable."""
_SMALL_CORE = 6


@dataclass(frozen=True, eq=False)
class Extract:
    """The premises for some atoms."""

    premises: tuple[Premise, ...]
    atoms: frozenset[str]
    """Those atoms, with the premises'."""
    link: "tuple[str, Extract] | None"
    """The one atom through which further premises bear on these, and its own extract."""
    tied: Rules
    """The tied assumptions, here and behind the link."""
    assumes: bool
    """Whether there is any optional assumption, here or behind the link."""


class Locality:
    """The extracts of some premises, which are right under each of the choices."""

    def __init__(
        self, premises: Sequence[Premise], given: Formula, signature: Signature, choices: Choices
    ) -> None:
        self._signature, self._choices = signature, choices
        self._given = atoms_of([given])
        self._scopes = {premise: signature.of_atoms(premise.atoms) for premise in premises}
        self._harmless: dict[Premise, dict[str, int]] = {}
        self._removed = self._barren_variables()
        self._places = {variable: place for place, (variable, _) in enumerate(self._removed)}
        gone = {premise for _, own in self._removed for premise in own}
        groups = connected((p for p in premises if p not in gone), self._scopes.__getitem__)
        self._cores = [_Core(group, signature) for group in groups]
        self._core_of = {v: c for c in self._cores for p in c.premises for v in self._scopes[p]}
        self._known: dict[tuple[str, ...], Extract] = {}

    def cores(self) -> list[Extract]:
        """The premises can be met together exactly if each of these extracts can."""
        doubtful = (c for c in self._cores if any(p.role != "certain" for p in c.premises))
        return [self._extract([], core.around([]), None, core) for core in doubtful]

    def around(self, formula: Formula) -> Extract:
        """The extract for a formula's probability, given the case."""
        names, waiting = tuple(atoms_of([formula])), []
        first = names
        while names not in self._known:
            check_time()
            premises, link = self._needed(names)
            waiting.append((names, premises, link))
            if link is None:
                break
            names = (link,)
        for names, premises, link in reversed(waiting):
            behind = None if link is None else (link, self._known[link,])
            self._known[names] = self._extract(names, premises, behind)
        return self._known[first]

    def _extract(
        self,
        names: Iterable[str],
        premises: list[Premise],
        link: tuple[str, Extract] | None,
        core: "_Core | None" = None,
    ) -> Extract:
        if core and self._given:
            # The case must be possible too, which is a matter for the cores that have its atoms.
            names = [name for premise in premises for name in premise.atoms]
            premises = list(dict.fromkeys(premises + self._needed(names)[0]))
        atoms = frozenset([*names, *self._given, *(a for p in premises for a in p.atoms)])
        optional = [premise.rule for premise in premises if premise.role == "optional"]
        tied, assumes = self._choices.tied.intersection(optional), bool(optional)
        if link:
            tied, assumes = tied | link[1].tied, assumes or link[1].assumes
        return Extract(tuple(premises), atoms, link, tied, assumes)

    def _needed(self, names: Sequence[str]) -> tuple[list[Premise], str | None]:
        """The premises as far as the first link, if there is one, and that link."""
        premises: list[Premise] = []
        places: list[int] = []
        seen: set[str] = set()
        reached: dict[_Core, list[str]] = {}

        def admit(atoms: Iterable[str]) -> None:
            for name in atoms:
                variable = self._signature.of_atom(name)
                if core := self._core_of.get(variable):
                    reached.setdefault(core, []).append(name)
                elif variable in self._places and variable not in seen:
                    seen.add(variable)
                    heapq.heappush(places, self._places[variable])

        admit([*names, *self._given])
        while places:
            variable, own = self._removed[heapq.heappop(places)]
            is_alone = not (places or reached or self._given)
            if is_alone and premises and own and not variable.startswith('"'):
                return premises, variable
            premises += own
            admit(name for premise in own for name in premise.atoms)
        return premises + [p for core, atoms in reached.items() for p in core.around(atoms)], None

    def _barren_variables(self) -> list[tuple[str, list[Premise]]]:
        """In the order of removal, each with the premises that it takes: the fewest first."""
        mentions: dict[str, dict[Premise, None]] = {}
        for premise, scope in self._scopes.items():
            for variable in scope:
                mentions.setdefault(variable, {})[premise] = None
        for variable in self._signature.of_atoms(self._given):
            mentions.pop(variable, None)
        heap, removed = sorted((len(own), variable) for variable, own in mentions.items()), []
        while heap:
            check_time()
            count, variable = heapq.heappop(heap)
            if variable not in mentions or len(mentions[variable]) != count:
                continue
            if self._is_barren(variable, own := list(mentions[variable])):
                del mentions[variable]
                removed.append((variable, own))
                for premise in own:
                    for other in filter(mentions.__contains__, self._scopes[premise]):
                        del mentions[other][premise]
                        heapq.heappush(heap, (len(mentions[other]), other))
        return removed

    def _is_barren(self, variable: str, own: list[Premise]) -> bool:
        tied = self._choices.tied.intersection(p.rule for p in own if p.role == "optional")
        choices = self._choices.among(tied)
        return len(choices) <= self._choices.limit and all(
            self._has_harmless_state(variable, kept) or self._has_room(variable, kept)
            for kept in (without(own, left_out) for left_out in choices)
        )

    def _has_room(self, variable: str, premises: list[Premise]) -> bool:
        """Contexts are left out, which asks for more."""
        rules = [Statement("", each.conditional, each.lower, each.upper) for each in premises]
        signature = self._signature
        return signature.remembered(
            lambda: _fits(signature, variable, rules), [atom(variable)], rules
        )

    def _has_harmless_state(self, variable: str, premises: list[Premise]) -> bool:
        states = -1
        for premise in premises:
            if premise not in self._harmless:
                self._harmless[premise] = _harmless_states(self._signature, premise)
            states &= self._harmless[premise].get(variable, 0)
            if not states:
                return False
        return True


def without(premises: Iterable[Premise], left_out: Rules) -> list[Premise]:
    """The premises under a choice."""
    return [each for each in premises if each.role != "optional" or each.rule not in left_out]


def _harmless_states(signature: Signature, premise: Premise) -> dict[str, int]:
    """For some variables, a bit for each state in which no world falsifies the premise."""
    found: dict[str, int] = {}
    for part in flattened(premise.default.falsified):
        names = atoms_of([part])
        if len(variables := signature.of_atoms(names)) == 1:
            spans = zip(names, map(signature.span, names), strict=True)
            columns = {name: (1 << span.stop) - (1 << span.start) for name, span in spans}
            table = TruthTable(columns, signature.states(variables[0]))
            found[variables[0]] = found.get(variables[0], 0) | (table.everywhere ^ table[part])
    return found


def _fits(signature: Signature, variable: str, premises: list[Statement]) -> bool:
    """Whether, in each cell of the other variables, the variable can meet each premise there.

    A limit that is not plainly on the probability of one state rules out those that falsify it.
    """
    others = signature.scope(*(side for each in premises for side in each.conditional.sides))
    scope = (*(other for other in others if other != variable), variable)
    shape = signature.shape(scope)
    if math.prod(shape) * len(premises) > _MOST_CELLS:
        return False
    uncertain, certain = Constraints.of(Base(tuple(premises)), range(len(premises)))
    one, leasts = scaled([limit.least for limit in uncertain])
    floors, ceilings = np.zeros(shape, object), np.full(shape, one, object)

    def cells(formula: Formula) -> Mask:
        return np.broadcast_to(signature.table(formula, scope), shape)

    for formula in certain:
        ceilings[~cells(formula)] = 0
    for limit, least in zip(uncertain, leasts, strict=True):
        verified, falsified = cells(limit.conditional.verified), cells(limit.conditional.falsified)
        is_whole = np.all(verified | falsified, axis=-1, keepdims=True)
        is_floor = is_whole & (verified.sum(-1, keepdims=True) == 1)
        is_ceiling = is_whole & (falsified.sum(-1, keepdims=True) == 1)
        raised, lowered = verified & is_floor, falsified & is_ceiling
        floors[raised] = np.maximum(floors[raised], np.array(least, object))
        ceilings[lowered] = np.minimum(ceilings[lowered], np.array(one - least, object))
        ceilings[falsified & ~is_floor & ~is_ceiling] = 0
    fit = np.all(floors.sum(-1) <= one) and np.all(ceilings.sum(-1) >= one)
    return bool(fit and np.all(floors <= ceilings))


class _Core:
    """Connected premises, with their modules around a world that harms few of them."""

    def __init__(self, premises: list[Premise], signature: Signature) -> None:
        self.premises, self._signature = premises, signature

    def around(self, names: Iterable[str]) -> list[Premise]:
        """The premises of the module that has these atoms."""
        if len(self.premises) <= _SMALL_CORE:
            return self.premises
        found = self._modules.around(names).premises
        return [self.premises[index] for index in found if index < len(self.premises)]

    @cached
    def _modules(self) -> Modules:
        premises = self.premises
        encoding = self._signature.encoding(premise.default for premise in premises)
        certain = [index for index, premise in enumerate(premises) if premise.role == "certain"]
        others = [index for index, premise in enumerate(premises) if premise.role != "certain"]
        model = encoding.least_falsifying(encoding.holding(certain), others)
        reference = World() if model is None else encoding.solver.world(model)
        declarations = self._signature.declarations(encoding.solver.atoms)
        defaults = (Statement("", premise.default) for premise in premises)
        return Modules(Base((*defaults, *declarations)), reference)
