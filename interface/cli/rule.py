"""`amplia rule`."""

from typing import Annotated

import typer

from amplia.api.knowledge import KnowledgeBase
from amplia.cli.batches import save_certificate
from amplia.cli.options import CertificateFile, Json, Timeout
from amplia.cli.terminal import alarm, print_json
from amplia.files.output import check_output
from amplia.logic.errors import InputError


def rule(
    premises: Annotated[
        list[str] | None,
        typer.Argument(metavar="PREMISE", help="Each as a line of a .kb file, such as 'a => b'."),
    ] = None,
    gives: Annotated[
        str | None, typer.Option(metavar="CONCLUSION", help="Such as 'a & b => c'.")
    ] = None,
    soundness: Annotated[
        str | None,
        typer.Option(
            metavar="NAMES", help="Instead, prove that these rules, or all, keep their bounds."
        ),
    ] = None,
    certificate: CertificateFile = None,
    as_json: Json = False,
    timeout: Timeout = None,
) -> None:
    """Say what a conjectured rule is worth.

    Whether O and P derive it, whether it preserves the least premise at every threshold, and its
    tight lower bound as a formula. The certificate is that for preservation.

    \b
    Examples:
      amplia rule 'a => b' 'a => c' --gives 'a & b => c'
      amplia rule --soundness VCM,AND
    """
    from amplia.api.proofs.conjecture import Conjecture
    from amplia.api.proofs.soundness import Soundness

    if soundness is not None:
        if premises or (gives, certificate) != (None, None):
            raise InputError("--soundness takes no premises, conclusion or certificate")
        with alarm(timeout):
            proofs = Soundness(() if soundness.lower() == "all" else soundness)
        if as_json:
            print_json(proofs.records())
        else:
            print(proofs)
        return
    if gives is None:
        raise InputError("name the conclusion, as in: amplia rule 'a => b' --gives 'a => b | c'")
    if any(text.endswith("=") for text in (*(premises or ()), gives)):
        raise InputError("put each line in single quotes; the shell took its > for a redirection")
    check_output(certificate)
    with alarm(timeout):
        found = Conjecture(KnowledgeBase(premises or ()), gives)
        shown = found.to_dict() if as_json else repr(found)
        if certificate is not None:
            save_certificate(found.preservation.certificate(), certificate)
    if certificate == "-":
        return
    if as_json:
        print_json(shown)
    else:
        print(shown)
