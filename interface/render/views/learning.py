"""A learnt base as a file, under a heading that says how it was learnt."""

import textwrap
from collections.abc import Iterator

from amplia.api.data.cases import listed
from amplia.api.data.estimates import amount
from amplia.api.data.learning import Learning
from amplia.logic.errors import printable
from amplia.logic.language.notation import KB, value_text
from amplia.probability.learning.observations import BLANK
from amplia.render.tables import counted, escape, sentence
from amplia.render.views import View


class LearningView(View[Learning]):
    def text(self) -> str:
        lines = (line for note in self.notes() for line in textwrap.wrap(note, 98))
        return "".join(f"# {line}\n" for line in lines) + f"\n{self.result.statements}"

    def html(self) -> str:
        return f"<pre>{'<br>'.join(map(escape, self.text().splitlines()))}</pre>"

    def notes(self) -> list[str]:
        """The sentences of the heading."""
        facts = self.result.training
        origin = f"Learnt from {_rows(facts.rows)} of {facts.source}."
        if facts.is_fractional:
            origin = f"Learnt from {facts.source}, whose weights are worth {_rows(facts.rows)}."
        account = self._mining() if facts.target is None else self._theory(facts.target)
        remarks = map(sentence, self._remarks())
        return list(map(printable, [origin, *account, self._meaning(), *remarks]))

    def _mining(self) -> Iterator[str]:
        learning = self.result
        if not learning.rules:
            yield "No rule is strong enough. More rows, --strength or --frequencies may give some."
            return
        share = f"{learning.strength * 100:g}%"
        yield f"These rules hold in at least {share} of the rows to which they apply."
        if learning.is_cut_short:
            yield "The most informative come first; --max-rules lets in more."

    def _theory(self, target: str) -> Iterator[str]:
        learning = self.result
        rows = learning.training.rows - learning.training.unlabelled
        yield (
            f"The most specific rule that applies gives {KB.spell(target)}. On the rows that it "
            f"was learnt from, that is right in {amount(learning.right)} of {amount(rows)} "
            f"({learning.right / rows:.1%}). Expect less on new rows: evaluate measures that."
        )
        gathered = [value for value in learning.gathered if value in learning.unpredicted]
        others = [value for value in learning.unpredicted if value not in gathered]
        if learning.is_cut_short:
            yield "There was no room for more rules; --max-rules makes some."
        elif others:
            yield (
                f"No rule gives {listed(map(value_text, others))}: no group of rows was found in "
                "which that is the commonest value by more than chance explains."
            )
        if gathered:
            yield (
                f"No rule gives {listed(map(value_text, gathered))}: no group of rows was found "
                "that has a majority of it."
            )
        if learning.gathered:
            yield "Each P(…) statement gives a group in which a rare value is far commoner."

    def _meaning(self) -> str:
        confidence, facts = self.result.confidence, self.result.training
        repeats = "The rows repeat more than chance explains, so they are no independent draws"
        if confidence is None:
            cause = "The weights are not counts, so no confidence is promised. "
            return (
                cause if facts.is_fractional else f"{repeats}. " if facts.is_repeated else ""
            ) + "Each bound is the rule's frequency in these rows. It may be lower in others."
        if facts.is_repeated:
            discount = f", as if {facts.copies:.3g} rows were one observation" * (facts.copies > 1)
            return (
                f"{repeats}, and no confidence is promised. Each bound is only a cautious guess"
                f"{discount}. If the rows were copied or joined, learn from the original ones."
            )
        return (
            f"Each bound is a lower confidence limit. With {confidence * 100:g}% confidence all "
            "hold together in the population, if the rows are a random sample of it. A rule with "
            "few rows gets a low limit; --frequencies writes the frequencies instead."
        )

    def _remarks(self) -> Iterator[str]:
        facts = self.result.training
        yield from facts.remarks
        if facts.weight and not facts.is_fractional:
            yield f"each row counts as often as {facts.weight} says"
        aside, share, seed = facts.held_out
        if aside:
            yield f"held out: {_rows(aside)} (--holdout {share} --seed {seed})"
        if facts.unlabelled:
            effect = "" if self.result.confidence is None else ", and count against every bound"
            yield f"rows with no {facts.target} are unknown{effect}: {amount(facts.unlabelled)}"
        yield from facts.left_out
        for name, values in facts.merged.items():
            if values:
                shown = listed(" = ".join(each) for each in values)
                yield f"{counted(len(values), 'value')} of {name} had several spellings: {shown}"
        if facts.gaps:
            gaps = listed(f"{name} ({amount(rows)})" for name, rows in facts.gaps.items())
            yield f"missing cells were taken as unknown: {gaps}"
        if facts.blanks:
            yield (
                f'missing cells say much about the target, so they count as the value "{BLANK}": '
                f"{listed(facts.blanks)}. The bounds are about these columns as recorded"
            )


def _rows(weight: float) -> str:
    return f"{amount(weight)} row{'s' * (weight != 1)}"
