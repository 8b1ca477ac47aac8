"""`amplia study calibrate --data`."""

from dataclasses import replace
from typing import Annotated

import typer

from amplia.cli.tables import open_table
from amplia.cli.terminal import alarm, note, progress
from amplia.files.output import check_output

CalibrationData = Annotated[
    str | None, typer.Option(metavar="CSV", help="Fit to this table, not to simulations.")
]
CalibrationBase = Annotated[
    str | None,
    typer.Option("--kb", metavar="KB", help="With --data, the base. [default: one mined from it]"),
]
CalibrationHoldout = Annotated[
    float, typer.Option(metavar="SHARE", help="With --data, the share of rows that judge the fit.")
]


def calibrate_on_table(
    data: str,
    reading: tuple[str | None, str | None, str | None],
    base: str | None,
    output: str,
    holdout: float,
    seed: int,
    timeout: float | None,
) -> None:
    """Write the calibration, and say how it fared on the held-out rows."""
    from amplia.api.data.learning import learn
    from amplia.api.data.recalibration import calibrate
    from amplia.api.knowledge import KnowledgeBase
    from amplia.cli.loading import BaseSource

    weight, sheet, encoding = reading
    check_output(output, data, base)
    with alarm(timeout):
        table = open_table(data, sheet, encoding)
        kb: KnowledgeBase
        if base is None:
            kb = learn(table, frequencies=True, weight=weight, holdout=holdout, seed=seed)
            origin = "the base was mined from the other rows, with their frequencies as bounds"
        else:
            kb = BaseSource(base).open()
            origin = "the test is fair only if the base was made without the held-out rows"
        with progress("Fitting", 100) as advance:
            result = calibrate(
                kb, table, weight=weight, holdout=holdout, seed=seed, progress=advance
            )
    result = replace(result, remarks=[*result.remarks, origin])
    result.save(output)
    if output == "-":
        for line in str(result).splitlines():
            note(line)
    else:
        print(result)
        note(f"written to {output}")
