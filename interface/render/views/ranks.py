"""How a base is ranked."""

from collections.abc import Iterator
from typing import Any

from amplia.api.bases.ranks import Ranks
from amplia.grammar.printers import preference_text, statement_text
from amplia.logic.language.base import Statement
from amplia.logic.language.comparisons import comparison_of
from amplia.logic.language.formula import World
from amplia.logic.language.notation import KB, brief, literal_text
from amplia.render.tables import counted
from amplia.render.views import Grid, Section, TableColumn, TableView

_Row = tuple[str, Statement]
_MOST_NAMED = 5
_WEAK = (
    "Some world is possible, but a default of rank inf is verified in none. "
    "In a strongly consistent base every default has a finite rank."
)
_STEERED = "Strengths and preferences are part of these ranks. O, P, QC and c ignore them."
_WORLDS = "The worlds, with the most normal at the bottom. Those of rank inf are impossible."


class RanksView(TableView[Ranks, _Row]):
    def columns(self) -> list[TableColumn[_Row]]:
        return [
            TableColumn("rank", lambda row: row[0], None if self.result.conflict else ""),
            TableColumn("label", lambda row: row[1].label),
            TableColumn("statement", lambda row: statement_text(row[1])),
            TableColumn("reading", lambda row: _reading_text(row[1]), self._reading_heading),
        ]

    def rows(self) -> list[_Row]:
        """Each statement, lowest rank first; or those of the conflict."""
        ranks, rules = self.result, self.result.base.by_label
        unranked = [label for label, rule in rules.items() if rule.reading == "no default"]
        finite = zip(ranks.numbers, ranks.levels, strict=True)
        groups = [*finite, ("inf", ranks.infinite), ("none", unranked)]
        groups = [("inf", ranks.conflict)] if ranks.conflict else groups
        return [(str(rank), rules[label]) for rank, labels in groups for label in labels]

    @property
    def _reading_heading(self) -> str | None:
        """The readings are shown where some statement is not written as what it is taken for."""
        is_shown = any(s.is_reread or s.form != "arrow" for s in self.result.base.statements)
        return "read as" if is_shown else None

    def headline(self) -> str:
        """Whether the base is consistent, and what it rules out."""
        if self.result.conflict:
            return "The base is inconsistent. These premises conflict, and no fewer of them do:"
        ranks, rules_out = counted(len(self.result.levels), "finite rank"), self.result.rules_out
        if not rules_out:
            return f"The base is consistent, with {ranks}."
        named = ", and ".join(map(brief, rules_out[:_MOST_NAMED]))
        if (more := len(rules_out) - _MOST_NAMED) > 0:
            named += f", and {counted(more, 'more antecedent')}"
        return f"The base rules out {named}: it is only weakly consistent, with {ranks}."

    def steering(self) -> list[str]:
        """What has a say in the ranks besides specificity."""
        base = self.result.base
        is_shown = base.is_steered and not self.result.conflict
        return [_STEERED, *map(preference_text, base.preferences)] if is_shown else []

    def sections(self) -> Iterator[Section]:
        yield from (self.headline(), self.grid(), _WEAK if self.result.rules_out else "")
        yield self.steering()
        if self.result.worlds is not None:
            groups: dict[str, list[list[str]]] = {}
            for rank, world, falsifies in self.result.worlds:
                name = "inf" if rank is None else str(rank)
                rows = groups.setdefault(name, [])
                rows.append(["" if rows else name, self._world_text(world), ", ".join(falsifies)])
            stacked = [row for rows in reversed(groups.values()) for row in rows]
            yield from (_WORLDS, Grid(["rank", "world", "falsifies"], stacked))

    def _world_text(self, world: World) -> str:
        def is_told(name: str) -> bool:
            comparison = comparison_of(name)
            return name in world or not comparison or not isinstance(comparison.value, str)

        told = filter(is_told, self.result.base.atoms)
        return " & ".join(literal_text(name, name in world) for name in told) or "true"

    def json(self) -> dict[str, Any]:
        ranks = self.result
        result: dict[str, Any] = {
            "consistent": not ranks.conflict,
            "ranks": ranks.levels,
            "infinite": ranks.infinite,
            "conflict": ranks.conflict,
        }
        if ranks.base.is_steered:
            result["numbers"] = ranks.numbers
        if ranks.rules_out:
            result["rules_out"] = list(map(str, ranks.rules_out))
        if self._reading_heading:
            rules = ranks.base.statements
            result["readings"] = {
                s.label: {"reading": s.reading, "as": _reading_text(s)} for s in rules
            }
        if ranks.worlds is not None:
            result["worlds"] = [
                {"rank": rank, "world": sorted(map(_atom_text, world)), "falsifies": falsifies}
                for rank, world, falsifies in ranks.worlds
            ]
        return result


def _atom_text(name: str) -> str:
    return KB.spell(name) if comparison_of(name) else name


def _reading_text(statement: Statement) -> str:
    default = statement.as_default
    if default is None or statement.strict:
        return statement.reading
    if statement.reading == "default" and statement.form == "arrow":
        return "default"
    plain = Statement(default.label, default.conditional, default.lower, default.upper)
    return f"default {statement_text(plain)}"
