"""Inherited intervals straight from their definition: over all worlds, and all orders of the rules.

Nothing of amplia's takes part but, for larger bases, the tight interval of a whole base.
"""

import random
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from definitions import z_ranks
from tight.plain_program import plain_range

import amplia

LIMITS = [
    *[(lower, "1") for lower in ("0.9", "0.9", "0.8", "0.99", "0.6", "1/2", "0.4")],
    *[("0", "0.1"), ("0", "1/2")],
]
TWO_SIDED = [("0.9", "0.9"), ("0.2", "0.2"), ("1/2", "1/2"), ("0.7", "0.8"), ("0.1", "0.6")]


class Event(NamedTuple):
    text: str
    worlds: int
    names: frozenset
    parts: tuple = ()
    """If it is a conjunction."""


class Rule(NamedTuple):
    left: Event
    right: Event
    lower: Fraction | None
    upper: Fraction | None
    kind: str = "=>"

    @property
    def text(self):
        if self.kind == "->":
            return f"{self.left.text} -> {self.right.text}"
        numbers = "" if self.lower is None else f"[{self.lower}, {self.upper}]"
        if self.kind == "rate":
            return f"P(({self.right.text})) in {numbers}"
        return f"{self.left.text} => {self.right.text} {numbers}"

    @property
    def is_uncertain(self):
        return self.lower is not None and self.lower < 1 and self.upper > 0


class RandomBase:
    """Rules that mostly lead from earlier names to later ones, and often speak of the same."""

    def __init__(self, seed, atoms=3, rules=5, two_sided=0.3, attributes=False):
        self.random = chance = random.Random(seed)
        tests = [{f"x{i}": {1}} for i in range(atoms)]
        sizes, self.declarations = [2] * atoms, []
        if attributes:
            self.declarations = ["k in {u, v, w}", "number n"]
            extra = [
                {"k = u": {0}, "k = v": {1}, "k = w": {2}, "k in {u, w}": {0, 2}},
                {"(n >= 1)": {1, 2}, "(n >= 2)": {2}},
            ]
            for each in extra:
                place = chance.randint(0, len(tests))
                tests.insert(place, each)
                sizes.insert(place, 3)
        cells = list(product(*map(range, sizes)))
        self.size, self.everywhere = len(cells), (1 << len(cells)) - 1
        self.true = Event("true", self.everywhere, frozenset())
        self.atoms = [
            [
                Event(
                    text, sum(1 << w for w, c in enumerate(cells) if c[i] in true), frozenset([i])
                )
                for text, true in each.items()
            ]
            for i, each in enumerate(tests)
        ]
        self.two_sided = two_sided
        self.rules = []
        while len(self.rules) < rules:
            self.rules.append(self.rule())
        self.text = "\n".join([*(rule.text for rule in self.rules), *self.declarations])
        self.range = self.over_all_worlds if self.size <= 12 else self.by_whole_program

    def literal(self, variable, positive=0.5):
        event = self.random.choice(self.atoms[variable])
        return event if self.random.random() < positive else self.negated(event)

    def negated(self, event):
        return Event(f"!({event.text})", self.everywhere ^ event.worlds, event.names)

    def joined(self, parts, sign="&"):
        if len(parts) < 2:
            return parts[0] if parts else self.true
        worlds = parts[0].worlds
        for part in parts[1:]:
            options = {"&": worlds & part.worlds, "|": worlds | part.worlds}
            worlds = options.get(sign, self.everywhere ^ worlds ^ part.worlds)
        text = f" {sign} ".join(part.text for part in parts)
        names = frozenset().union(*(part.names for part in parts))
        flat = tuple(each for part in parts for each in part.parts or [part] if sign == "&")
        return Event(f"({text})", worlds, names, flat)

    def event(self, variables, positive):
        first, second = (self.literal(self.random.choice(variables), positive) for _ in range(2))
        sign = self.random.choice([None] * 9 + ["&", "&", "&", "|", "<->"])
        return self.joined([first, second], sign) if sign else first

    def rule(self):
        chance, every = self.random, range(len(self.atoms))
        cut = chance.randrange(1, len(every))
        earlier, later = every[max(0, cut - 3) : cut], every[cut : cut + 2]
        if chance.random() < 0.12:
            earlier = later = every
        left, right = self.event(earlier, 0.85), self.event(later, 0.6)
        if self.rules and chance.random() < 0.45:
            right = chance.choice(self.rules).right
            right = self.negated(right) if chance.random() < 0.7 else right
        if left.names & right.names and chance.random() < 0.9:
            return self.rule()
        if any(rule[:1] == (left,) and rule.right.names & right.names for rule in self.rules):
            left = self.joined([left, self.literal(chance.choice(earlier))])
        kind = chance.choice(["=>"] * 18 + ["->"] * 3 + ["rate", "true", "bare", "odd"])
        if kind == "->":
            return Rule(left, right, Fraction(1), Fraction(1), kind)
        if kind == "bare":
            return Rule(left, right, None, None)
        limits = TWO_SIDED if chance.random() < self.two_sided else LIMITS
        limits = [("1", "1"), ("0", "0"), ("0", "1")] if kind == "odd" else limits
        left = self.true if kind in ("rate", "true") else left
        return Rule(left, right, *map(Fraction, chance.choice(limits)), kind * (kind == "rate"))

    def case(self):
        every = range(len(self.atoms))
        among = every if self.random.random() < 0.3 else every[: len(every) // 2 + 1]
        chosen = self.random.sample(among, min(len(among), self.random.choice([1, 2, 2, 2, 3, 3])))
        parts = [self.literal(variable, 0.85) for variable in chosen]
        rivals = [(a, b) for a, b in combinations(self.rules, 2) if a.right.names & b.right.names]
        if rivals and self.random.random() < 0.6:
            sides = (rule.left for rule in self.random.choice(rivals))
            parts = [part for side in sides for part in side.parts or [side] if part.names]
        if self.random.random() < 0.1:
            parts.append(self.joined([self.literal(v) for v in self.random.sample(every, 2)], "|"))
        return parts if self.random.random() < 0.97 else []

    def questions(self):
        return [*(each[0] for each in self.atoms), self.event(range(len(self.atoms)), 0.5)]

    def over_all_worlds(self, rules, given, asked):
        numbered = (rule for rule in rules if rule.lower is not None)
        limits = [(r.left.worlds, r.right.worlds, r.lower, r.upper) for r in numbered]
        return plain_range(limits, (given.worlds, asked.worlds), self.size)

    def by_whole_program(self, rules, given, asked):
        kb = amplia.parse("\n".join([*(rule.text for rule in rules), *self.declarations]))
        try:
            found = kb.bounds(f"{given.text} => {asked.text}")
        except amplia.Unsatisfiable:
            return None, None
        return found.lower, found.upper

    def effects(self, rule):
        found = set(rule.right.names)
        for _ in self.rules:
            found.update(*(each.right.names for each in self.rules if each.left.names & found))
        return found

    def defaults(self):
        for left, right, lower, upper, kind in self.rules:
            if kind == "->":
                yield left.worlds & ~right.worlds, 0
            elif kind != "rate" and (lower is None or 2 * lower > 1 or upper == 1):
                yield left.worlds, right.worlds
            elif kind != "rate" and 2 * upper < 1:
                yield left.worlds, self.everywhere ^ right.worlds

    def p_derives(self, a, b):
        """Adams: the contrary gets no finite rank."""
        return z_ranks([*self.defaults(), (a, self.everywhere ^ b)], self.size)[-1] is None

    def order(self):
        """The pairs of rules of which the first is more specific."""
        sets = {rule.left.worlds for rule in self.rules if rule.kind != "->"}
        leads = {(a, b) for a in sets for b in sets if self.p_derives(a, b)}
        for middle, a, b in product(sets, repeat=3):
            if (a, middle) in leads and (middle, b) in leads:
                leads.add((a, b))
        sides = [rule.left.worlds for rule in self.rules]
        pairs = product(enumerate(sides), repeat=2)
        return {(i, j) for (i, a), (j, b) in pairs if (a, b) in leads and (b, a) not in leads}


class TiedBase(RandomBase):
    """Most rules lead from a few classes to a few properties, and a case is in several."""

    def rule(self):
        chance, count = self.random, len(self.atoms)
        if chance.random() < 0.25:
            return super().rule()
        among = range(3) if chance.random() < 0.7 else range(count - 1)
        classes = chance.sample(among, chance.choice([1, 1, 1, 2]))
        left = self.joined([self.literal(variable, 0.95) for variable in classes])
        properties = [variable for variable in range(2, count) if variable not in left.names]
        limits = TWO_SIDED if chance.random() < self.two_sided else LIMITS
        right = self.literal(chance.choice(properties[-3:]))
        return Rule(left, right, *map(Fraction, chance.choice(limits)))

    def case(self):
        classes = self.random.sample(range(3), self.random.choice([1, 2, 2, 3]))
        return [self.literal(variable, 1) for variable in classes]


class Definition:
    """The assumptions and the choices for one case."""

    def __init__(self, base, parts):
        self.base, self.given = base, base.joined(parts)
        self.assumptions = {}
        for index, rule in enumerate(base.rules):
            if rule.is_uncertain:
                kept = [part for part in parts if not part.names & base.effects(rule)]
                left = base.joined([rule.left, *kept])
                self.assumptions[index] = rule._replace(left=left, kind="=>")
        self.is_admissible = cache(self.is_admissible)

    def under(self, chosen, asked, given=None, stated=None):
        rules = self.base.rules if stated is None else stated
        rules = [*rules, *(self.assumptions[index] for index in sorted(chosen))]
        return self.base.range(rules, given or self.given, asked)

    def is_admissible(self, chosen, stated=None):
        wanted = dict.fromkeys([self.given, *(self.assumptions[index].left for index in chosen)])
        return all(self.under(chosen, self.base.true, each, stated)[0] for each in wanted)

    def choices(self):
        every, order = frozenset(self.assumptions), self.base.order()
        if self.is_admissible(every):
            return {every}
        states = {(frozenset(), frozenset())}
        for _ in every:
            states = {
                (done | {rule}, kept | {rule} if self.is_admissible(kept | {rule}) else kept)
                for done, kept in states
                for rule in every - done
                if not any((other, rule) in order for other in every - done)
            }
        return {kept for _, kept in states}

    def interval(self, choices, asked):
        lowers, uppers = zip(*(self.under(choice, asked) for choice in choices), strict=True)
        return min(lowers), max(uppers)
