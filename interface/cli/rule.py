"""`amplia rule`."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

from amplia.api.knowledge import KnowledgeBase
from amplia.cli.batches import save_certificate, write_out
from amplia.cli.formats import Formats
from amplia.cli.loading import grouped_options
from amplia.cli.options import CertificateFile, Timeout
from amplia.cli.terminal import alarm, note, print_json
from amplia.files.output import check_output
from amplia.logic.errors import InputError

if TYPE_CHECKING:
    from amplia.api.result import TableResult

_NAME = re.compile(r"[\w -]+")


@grouped_options
def rule(
    formats: Formats,
    premises: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PREMISE",
            help="Each as a line of a .kb file, such as 'a => b'; or the name of a postulate.",
        ),
    ] = None,
    gives: Annotated[
        str | None, typer.Option(metavar="CONCLUSION", help="Such as 'a & b => c'.")
    ] = None,
    unless: Annotated[
        list[str] | None,
        typer.Option(metavar="CONDITIONAL", help="A premise that must not follow. Repeatable."),
    ] = None,
    system: Annotated[
        list[str] | None,
        typer.Option(
            "--system", "-s", metavar="NAMES", help="Decide it as a postulate in these, or in all."
        ),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write the base that refutes a postulate here."
        ),
    ] = None,
    table: Annotated[
        bool, typer.Option("--table", help="Instead, decide the standard postulates.")
    ] = False,
    soundness: Annotated[
        str | None,
        typer.Option(
            metavar="NAMES", help="Instead, prove that these rules, or all, keep their bounds."
        ),
    ] = None,
    certificate: CertificateFile = None,
    timeout: Timeout = None,
) -> None:
    """Say what a conjectured rule is worth, or which systems obey a postulate.

    A rule is put to O and P, tested for strict preservation, and given its tight lower bound as a
    formula; the certificate is that for preservation. With --unless or --system, or by its name, it
    is a postulate: each system has an argument for it, or a base that refutes it.

    \b
    Examples:
      amplia rule 'a => b' 'a => c' --gives 'a & b => c'
      amplia rule 'a => c' --unless 'a => !b' --gives 'a & b => c' --system z,w
      amplia rule 'rational monotony' --system w -o counterexample.kb
      amplia rule --table --latex
      amplia rule --soundness VCM,AND
    """
    premises, unless = premises or [], unless or []
    if any(text.endswith("=") for text in (*premises, *unless, gives or "")):
        raise InputError("put each line in single quotes; the shell took its > for a redirection")
    formats.check()
    if table or soundness is not None:
        is_mixed = soundness is not None and (table or system)
        if is_mixed or premises or unless or (gives, certificate, output) != (None, None, None):
            option = "--table" if table else "--soundness"
            raise InputError(f"{option} stands in place of a rule, and takes none of its options")
        with alarm(timeout):
            found = _table(system) if soundness is None else _soundness(soundness)
        formats.give(found)
    elif gives is None and (len(premises) != 1 or unless or not _NAME.fullmatch(premises[0])):
        raise InputError("name the conclusion, as in: amplia rule 'a => b' --gives 'a => b | c'")
    elif gives is None or unless or system:
        if certificate is not None:
            raise InputError("write a postulate's counterexample with -o, and put that to prove")
        _postulate(premises, gives, unless, system, output, formats, timeout)
    elif output is not None or formats.csv is not None or formats.latex:
        raise InputError("-o, --csv and --latex are for postulates; add --system")
    else:
        _conjecture(premises, gives, certificate, formats.as_json, timeout)


def _table(systems: list[str] | None) -> "TableResult":
    from amplia.api.proofs.postulates import postulate_table

    return postulate_table(",".join(systems or ["all"]))


def _soundness(rules: str) -> "TableResult":
    from amplia.api.proofs.soundness import Soundness

    return Soundness(() if rules.lower() == "all" else rules)


def _postulate(
    premises: list[str],
    gives: str | None,
    unless: list[str],
    systems: list[str] | None,
    output: str | None,
    formats: Formats,
    timeout: float | None,
) -> None:
    from amplia.api.proofs.postulates import PostulateVerdict, postulate

    check_output(output, formats.csv)
    with alarm(timeout):
        stated = premises[0] if gives is None else premises
        found = postulate(stated, gives, unless, ",".join(systems or ["all"]))
        if output is not None and not isinstance(found, PostulateVerdict):
            raise InputError("-o writes one base; name one system with --system")
        if output != "-":
            formats.give(found)
    if output is not None and isinstance(found, PostulateVerdict):
        if (text := found.counterexample()) is None:
            note("the postulate holds, so there is no base to write")
        else:
            write_out(text, output)


def _conjecture(
    premises: list[str], gives: str, certificate: str | None, as_json: bool, timeout: float | None
) -> None:
    from amplia.api.proofs.conjecture import Conjecture

    check_output(certificate)
    with alarm(timeout):
        found = Conjecture(KnowledgeBase(premises), gives)
        shown = found.json() if as_json else repr(found)
        if certificate is not None:
            if found.preservation is None:
                raise InputError(f"there is no certificate: {found.undecided}")
            save_certificate(found.preservation.certificate(), certificate)
    if certificate != "-":
        (print_json if as_json else print)(shown)
