"""The order in which rules are carried over to a case."""

from amplia.logic.reasoner import Reasoner
from amplia.logic.reasons.specificity import Specificity


class Order:
    """The order of the rules of one base, which are given by position. Any thread may use it."""

    def __init__(self, reasoner: Reasoner) -> None:
        self._statements, self._specificity = reasoner.stated.statements, Specificity(reasoner)

    def precedes(self, first: int, second: int) -> bool:
        """Whether the first rule is carried over before the second: a strict partial order."""
        one, other = (self._statements[index].conditional.antecedent for index in (first, second))
        return self._specificity.exceeds(one, other)
