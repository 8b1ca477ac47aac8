"""`amplia prove`."""

from typing import TYPE_CHECKING, Annotated

import typer

from amplia.cli.batches import write_out
from amplia.cli.loading import BaseSource, grouped_options
from amplia.cli.options import Json, Output, QueryText, Timeout
from amplia.cli.terminal import alarm, note
from amplia.files.output import check_output
from amplia.logic.checker.table import SYSTEMS
from amplia.logic.errors import InputError

if TYPE_CHECKING:
    from amplia.api.proofs.proof import Proof

LATEX_STYLES = {"latex": "table", "bussproofs": "tree"}
_FORMATS = ("text", "json", *LATEX_STYLES, "html", "dot", "lean")

Fragment = Annotated[
    bool, typer.Option("--fragment", help="LaTeX to paste into a document, with no preamble.")
]
Arrow = Annotated[
    str | None,
    typer.Option("--arrow", metavar="SIGN", help="The arrow in LaTeX: =>, |~, ~> or ->."),
]


@grouped_options
def prove(
    base: BaseSource,
    query: QueryText,
    system: Annotated[
        str, typer.Option("--system", "-s", metavar="NAME", help=f"One of {', '.join(SYSTEMS)}.")
    ] = "p",
    form: Annotated[
        str, typer.Option("--format", metavar="FORMAT", help=f"One of {', '.join(_FORMATS)}.")
    ] = "text",
    expand: Annotated[
        bool, typer.Option("--expand", help="Spell out derived rules, and all other evidence.")
    ] = False,
    rules: Annotated[
        str | None,
        typer.Option(metavar="NAMES", help="The rules to use, as VCM,AND; status 1 if they fail."),
    ] = None,
    fragment: Fragment = False,
    arrow: Arrow = None,
    as_json: Json = False,
    output: Output = None,
    timeout: Timeout = None,
) -> None:
    """Give the evidence for a verdict: a derivation, a trace or a countermodel.

    \b
    Example:
      amplia prove examples/birds.kb 'bird => !penguin' --format bussproofs
    """
    form = chosen_format("json" if as_json else form, _FORMATS, fragment, arrow)
    check_output(output, base.path)
    with alarm(timeout):
        proof = base.open().ask(query, system).proof()
        proof = proof if rules is None else proof.within(rules)
        text = _written(proof, form, expand, fragment, arrow or "=>")
    if output is None or not proof.search_failed:
        write_out(text, output)
    if proof.search_failed:
        note("failed: the search found no derivation by these rules")
        raise typer.Exit(1)


def chosen_format(form: str, formats: tuple[str, ...], fragment: bool, arrow: str | None) -> str:
    """The name of a format, if it is one of these and goes with the other options."""
    if form.lower() not in formats:
        raise InputError(f"there is no format '{form}'; choose from {', '.join(formats)}")
    if (fragment or arrow is not None) and form.lower() not in LATEX_STYLES:
        raise InputError("--fragment and --arrow go with --format latex or --format bussproofs")
    return form.lower()


def _written(proof: "Proof", form: str, expand: bool, fragment: bool, arrow: str) -> str:
    if form in LATEX_STYLES:
        return proof.latex(LATEX_STYLES[form], fragment, arrow, expand)
    if form == "json":
        return proof.json()
    if form == "lean":
        return proof.lean() if not proof.search_failed else ""
    if form == "html":
        return proof.html(expand=expand)
    return proof.dot(expand) if form == "dot" else proof.text(expand)
