"""The reason for an answer."""

from typing import Any, Self

from amplia.api.result import Result
from amplia.logic.reasons.explanation import Explanation, Kind


class Reason(Result, str):
    """A few lines that explain a verdict. Its attributes give the rules in them, by label."""

    _view_name = "reasons:ReasonView"
    explanation: Explanation

    def __new__(cls, text: str, explanation: Explanation) -> Self:
        reason = super().__new__(cls, text)
        reason.explanation = explanation
        return reason

    def __reduce__(self) -> tuple[Any, ...]:
        return Reason, (str(self), self.explanation)

    def told_of(self, answer: Result) -> "Reason":
        """The same explanation, with what has since been found of the answer's interval."""
        return Reason(answer._view.reason(self.explanation, True), self.explanation)

    @property
    def kind(self) -> Kind:
        """Which sort of reason this is, such as `follows`, `opposite`, `tie` or `set aside`."""
        return self.explanation.kind

    @property
    def used(self) -> list[str]:
        """The rules that carry a yes, or the opposite of a no."""
        return self.explanation.used

    @property
    def overridden(self) -> dict[str, list[str]]:
        """For each rule that gives way, the rules that it gives way to."""
        return {label: each.by for each in self.explanation.overridden for label in each.rules}

    @property
    def tied(self) -> list[str]:
        """The rules on both sides of a tie, and of any tie that causes it."""
        return self.explanation.tie.rules if self.explanation.tie else []

    @property
    def set_aside(self) -> list[str]:
        """For a no, the rules that a bolder system uses and this one does not rely on."""
        return self.explanation.doubted if self.explanation.bolder else []
