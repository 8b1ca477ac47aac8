"""`amplia check`."""

import json
from typing import Annotated

import typer

from amplia.api.proofs import checking
from amplia.cli.batches import write_out
from amplia.cli.loading import BaseSource, grouped_options
from amplia.cli.options import Json, Output, Timeout
from amplia.cli.prove import LATEX_STYLES, Arrow, Fragment, chosen_format
from amplia.cli.terminal import alarm, print_json
from amplia.files.output import check_output
from amplia.files.text import read_text, source_name
from amplia.logic import limits
from amplia.logic.checker.envelope import Claim
from amplia.logic.checker.pins import unknown_atoms
from amplia.logic.errors import CheckError, InputError, printable
from amplia.logic.language.notation import KB


@grouped_options
def check(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A certificate or a derivation; - for stdin.")
    ],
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
        typer.Option(
            "--format", metavar="FORMAT", help="text, json; latex or bussproofs to typeset it."
        ),
    ] = "text",
    fragment: Fragment = False,
    arrow: Arrow = None,
    as_json: Json = False,
    output: Output = None,
    timeout: Timeout = None,
) -> None:
    """Confirm a certificate or a typed derivation. A wrong one exits with status 1.

    \b
    Example:
      amplia check examples/derivations/cm-from-vcm.proof
    """
    if base and file == base.path == "-":
        raise InputError("standard input can hold the base or the proof, but not both")
    formats = ("text", "json", *LATEX_STYLES)
    form = chosen_format("json" if as_json else form, formats, fragment, arrow)
    check_output(output, file, base.path if base else None)
    try:
        with alarm(timeout):
            kb = base.open() if base else None
            text, source = read_text(file, limits.CERTIFICATE_BYTES), source_name(file)
            claim = checking.check(text, kb, query=query, system=system, rules=rules, source=source)
            if form in LATEX_STYLES:
                from amplia.api.proofs.exercises import typeset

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
                result = _confirmation(claim, kb is not None, form == "json")
    except CheckError as error:
        if form == "json":
            print_json({"valid": False, "cause": str(error)})
        raise
    write_out(result, output)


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
