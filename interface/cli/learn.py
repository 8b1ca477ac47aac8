"""`amplia learn`."""

from typing import Annotated

import typer

from amplia.cli.batches import write_out
from amplia.cli.options import Output, Timeout
from amplia.cli.tables import Encoding, Holdout, Seed, SheetName, TablePath, Weight, open_table
from amplia.cli.terminal import alarm, note, progress
from amplia.files.output import check_output


def learn(
    data: TablePath,
    target: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Learn a theory that predicts this column.")
    ] = None,
    output: Output = None,
    confidence: Annotated[
        float, typer.Option(metavar="P", help="The confidence with which all bounds hold together.")
    ] = 0.95,
    frequencies: Annotated[
        bool, typer.Option("--frequencies", help="Write the table's own frequencies as bounds.")
    ] = False,
    strength: Annotated[
        float, typer.Option(metavar="P", help="Without a target, the least frequency of a rule.")
    ] = 0.8,
    max_rules: Annotated[
        int | None, typer.Option(metavar="N", help="[default: 60, or 40 with a target]")
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Leave this column out.")
    ] = None,
    keep: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Use this column, though it looks like an identifier."),
    ] = None,
    weight: Weight = None,
    sheet: SheetName = None,
    encoding: Encoding = None,
    holdout: Holdout = 0,
    seed: Seed = 0,
    timeout: Timeout = None,
) -> None:
    """Learn a base from a table: its strong rules, or a theory that predicts one column.

    \b
    Example:
      amplia learn examples/loans.csv --target returned -o loans.kb
    """
    from amplia.api.data import learning

    check_output(output, data)
    with alarm(timeout):
        table = open_table(data, sheet, encoding, list(filter(None, [target, weight])))
        with progress("Learning", 100) as advance:
            kb = learning.learn(
                table,
                target,
                confidence=confidence,
                frequencies=frequencies,
                strength=strength,
                max_rules=max_rules,
                ignore=ignore or (),
                keep=keep or (),
                weight=weight,
                holdout=holdout,
                seed=seed,
                progress=advance,
            )
    write_out(str(kb), output)
    if output not in (None, "-"):
        for sentence in (*kb.notes, f"{output}: {kb.summary}"):
            note(sentence)
