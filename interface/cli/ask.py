"""`amplia ask`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from amplia.api.verdicts.answer import Answer
from amplia.api.verdicts.answers import AnswerBatch, usual_systems
from amplia.cli.batches import run_batch
from amplia.cli.formats import Formats
from amplia.cli.loading import BaseSource, gather_queries, grouped_options
from amplia.cli.options import (
    Factors,
    Maxent,
    QueryFile,
    QueryTexts,
    Systems,
    Timeout,
)
from amplia.files.text import read_text, source_name
from amplia.logic.checker.table import SYSTEMS, system_names
from amplia.logic.errors import InputError
from amplia.logic.reasoner import system_class

if TYPE_CHECKING:
    from amplia.api.verdicts.estimates import FeasibleEstimate


@grouped_options
def ask(
    base: BaseSource,
    formats: Formats,
    texts: QueryTexts = None,
    queries: QueryFile = None,
    system: Systems = None,
    tight: Annotated[
        bool, typer.Option("--tight", help="Set the exact interval beside each bound.")
    ] = False,
    inherited: Annotated[
        bool,
        typer.Option("--inherited", help="Add the interval if the rules hold of this case too."),
    ] = False,
    maxent: Maxent = False,
    factors: Factors = False,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Add a calibrated estimate where only Z has a bound.")
    ] = False,
    score: Annotated[
        str | None, typer.Option(metavar="NAME", help="Estimate for spir (default), acg or eu.")
    ] = None,
    entropy: Annotated[
        float | None, typer.Option(metavar="BITS", help="Estimate for this known entropy.")
    ] = None,
    calibration: Annotated[
        str | None, typer.Option(metavar="FILE", help="Estimate with this calibration.")
    ] = None,
    timeout: Timeout = None,
) -> None:
    """Say whether each query follows in each system, with its bound and premises.

    A query may end in `expect yes` or `expect no`. It is then asked in W unless you name systems,
    and the exit status is 1 if a verdict differs.

    \b
    Example:
      amplia ask examples/birds.kb 'bird => fly & wings' --system p,z
    """
    formats.check(base.path, queries, calibration)
    asked = gather_queries(texts, queries, base.path, timeout)
    systems, estimator = system_names(system or usual_systems(asked)), None
    if estimate or (score, entropy, calibration) != (None, None, None):
        estimator = _estimator(systems, (score or "spir").lower(), entropy, calibration)
    extras = [*["tight"] * tight, *["inherited"] * inherited, *["maxent"] * (maxent or factors)]
    batch = AnswerBatch(base.open, asked, systems, extras, estimator)
    run_batch(batch, "Answering", timeout, formats.give, factors)
    if batch.result().unexpected:
        raise typer.Exit(1)


def _estimator(
    systems: list[str], score: str, entropy: float | None, path: str | None
) -> Callable[[Answer], "FeasibleEstimate | None"]:
    from amplia.probability.calibration import Calibration, default_calibration

    name = next(name for name in SYSTEMS if system_class(name).is_calibrated)
    if name not in systems:
        raise InputError(
            f"estimates correct the bounds of {SYSTEMS[name].title}; add {name} to --system"
        )
    corrections = default_calibration()
    if path is not None:
        corrections = Calibration.from_json(read_text(path), source_name(path))
    corrections.table(score, entropy)
    return lambda answer: answer.estimate(score, entropy, corrections)
