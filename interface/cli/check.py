"""`amplia check`."""

import json
import os
from typing import TYPE_CHECKING, Annotated, Any

import typer

from amplia.api.proofs import checking
from amplia.cli.batches import write_out
from amplia.cli.formats import Formats
from amplia.cli.loading import BaseSource, grouped_options
from amplia.cli.options import Output, Timeout
from amplia.cli.prove import LATEX_STYLES, Arrow, Fragment, chosen_format
from amplia.cli.terminal import alarm, note, print_json, progress
from amplia.files.output import check_output
from amplia.files.text import read_text, source_name
from amplia.logic import limits
from amplia.logic.checker.envelope import Claim
from amplia.logic.checker.pins import unknown_atoms
from amplia.logic.errors import CheckError, InputError, printable
from amplia.logic.language.notation import KB

if TYPE_CHECKING:
    from amplia.api.proofs.exercises import Marking


@grouped_options
def check(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="A certificate, a derivation or a folder of them; - for stdin."
        ),
    ],
    formats: Formats,
    base: Annotated[
        BaseSource | None,
        typer.Option("--kb", parser=str, metavar="KB", help="The base that it must be about."),
    ] = None,
    query: Annotated[
        str | None,
        typer.Option("--query", metavar="QUERY", help="The query that it must be about."),
    ] = None,
    system: Annotated[
        str | None, typer.Option(metavar="NAME", help="The system that it must be in.")
    ] = None,
    rules: Annotated[
        str | None, typer.Option(metavar="NAMES", help="The rules allowed, such as VCM,AND.")
    ] = None,
    form: Annotated[
        str,
        typer.Option("--format", metavar="FORMAT", help="text, json, latex, bussproofs or lean."),
    ] = "text",
    fragment: Fragment = False,
    arrow: Arrow = None,
    output: Output = None,
    timeout: Timeout = None,
) -> None:
    """Confirm a certificate or a typed derivation. A wrong one exits with status 1.

    A folder gets a row for each file: accepted or not, the first wrong step, and why.

    \b
    Examples:
      amplia check examples/derivations/cm-from-vcm.proof
      amplia check examples/derivations --csv marks.csv
    """
    if base and file == base.path == "-":
        raise InputError("standard input can hold the base or the proof, but not both")
    form = "json" if formats.as_json else "latex" if formats.latex else form
    form = chosen_format(form, ("text", "json", *LATEX_STYLES, "lean"), fragment, arrow)
    inputs = [file, base.path] if base else [file]
    formats.check(*inputs)
    check_output(output, *inputs)
    if file != "-" and os.path.isdir(file):
        if form == "lean":
            raise InputError("--format lean converts one file, and not a folder")
        if form == "bussproofs" or arrow is not None:
            raise InputError("the marks of a folder are a table, with no proof tree and no arrow")
        from amplia.api.proofs.exercises import Marking

        with alarm(timeout):
            kb = base.open() if base else None
        own = filter(None, [*inputs, formats.csv, output])
        _mark(
            Marking(file, kb, query, system, rules, own),
            form,
            fragment,
            formats.csv,
            output,
            timeout,
        )
        return
    if formats.csv is not None:
        raise InputError("--csv goes with a folder, which has a row for each file")
    try:
        with alarm(timeout):
            kb = base.open() if base else None
            text, source = read_text(file, limits.CERTIFICATE_BYTES), source_name(file)
            pins: dict[str, Any] = {"query": query, "system": system, "rules": rules}
            if form == "lean":
                result = checking.export_lean(text, kb, source=source, **pins)
            elif form in LATEX_STYLES:
                from amplia.api.proofs.exercises import typeset

                claim = checking.check(text, kb, source=source, **pins)
                result = typeset(
                    text,
                    kb,
                    system=system,
                    rules=rules,
                    source=source,
                    style=LATEX_STYLES[form],
                    fragment=fragment,
                    arrow=arrow or "=>",
                    unknown_atoms=claim.unknown_atoms,
                )
            else:
                claim = checking.check(text, kb, source=source, **pins)
                result = _confirmation(claim, kb is not None, form == "json")
    except CheckError as error:
        if form == "json":
            print_json({"valid": False, "cause": str(error)})
        raise
    write_out(result, output)


def _mark(
    marking: "Marking",
    form: str,
    fragment: bool,
    csv: str | None,
    output: str | None,
    timeout: float | None,
) -> None:
    with progress("Marking", marking.total) as advance:
        marks = marking.run(timeout, lambda activity: advance(activity.done > 0), alarm)
    if csv is not None:
        marks.to_csv(csv)
    if form == "text" and csv != "-":
        write_out(f"{marks}\n", output)
    else:
        for remark in marks.notes:
            note(remark)
        if csv != "-":
            is_json = form == "json"
            text = json.dumps(marks.json(), indent=2) + "\n" if is_json else marks.latex(fragment)
            write_out(text, output)
    if marking.stopped_by:
        raise marking.stopped_by
    if not all(row.accepted for row in marks):
        raise typer.Exit(1)


def _confirmation(claim: Claim, has_base: bool, as_json: bool) -> str:
    unknown = claim.unknown_atoms if has_base else unknown_atoms(claim, claim.base)
    if as_json:
        named = {"unknown_atoms": unknown} if unknown else {}
        return json.dumps({"valid": True, "claim": str(claim), **named}, indent=2) + "\n"
    lines = [f"confirmed: {claim}"]
    if not has_base:
        lines.append("The premises are those that the file states; --kb compares them with a base.")
        if unknown:
            lines.append(f"They have no atom {', '.join(map(KB.spell, unknown))}.")
    return "".join(f"{printable(line)}\n" for line in lines)
