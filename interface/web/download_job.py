"""Making the files that the page offers."""

from collections.abc import Generator, Iterator
from pathlib import PurePath

import amplia
from amplia import InputError, Report
from amplia.render.report.matrix import activity_text
from amplia.web.answer_jobs import answer_of
from amplia.web.exercise_job import checking_options
from amplia.web.reading import base_of, collected_notes, queries_of
from amplia.web.request import Request, Update


def download(request: Request) -> Iterator[Update]:
    """A file's name and text, with notes on it."""
    stem, notes = PurePath(request.name).stem, list[str]()
    yield {"activity": "Preparing the download"}
    match request.format:
        case "report":
            name, text = f"{stem}.html", (yield from _report(request, proofs=True)).html()
        case "csv":
            name, text = f"{stem}.csv", (yield from _report(request, proofs=False)).result().csv()
        case "certificate":
            name, text = f"{stem}-certificate.json", answer_of(request).proof().json()
        case "table" | "tree":
            proof = answer_of(request).proof()
            name, text = f"{stem}-proof.tex", proof.latex(request.format, expand=request.expand)
        case "derivation":
            name = "derivation.tex"
            text = amplia.typeset(request.derivation, **checking_options(request))
        case syntax:
            name, kb = f"{stem}.{syntax}", base_of(request)
            with collected_notes() as notes:
                # In its own syntax the text is kept, with its comments.
                text = request.base if kb.syntax == syntax else kb.convert(syntax)
    yield {"name": name, "text": text, "notes": notes}


def _report(request: Request, proofs: bool) -> Generator[Update, None, Report]:
    kb = base_of(request)
    queries, problems = queries_of(request, kb)
    if problems or not queries:
        raise InputError("mend the queries first" if problems else "there is no query")
    report = Report(kb, queries, request.systems, request.name, proofs=proofs)
    for step in report.steps():
        yield {"activity": activity_text(step), "done": step.done, "total": step.total}
    return report
