"""`amplia report`."""

import time
from pathlib import Path

from amplia.cli.batches import run_batch, write_out
from amplia.cli.loading import BaseSource, gather_queries, grouped_options
from amplia.cli.options import Output, QueryFile, QueryTexts, Systems, Timeout
from amplia.cli.terminal import alarm, note
from amplia.files.output import check_output
from amplia.files.text import source_name
from amplia.logic.checker.table import DEFAULT_SYSTEMS, system_names

_MOMENT_SECONDS = 0.001


@grouped_options
def report(
    base: BaseSource,
    texts: QueryTexts = None,
    queries: QueryFile = None,
    system: Systems = None,
    output: Output = None,
    timeout: Timeout = None,
) -> None:
    """Write one HTML page with the answers, how far to trust them, and their proofs.

    \b
    Example:
      amplia report examples/birds.kb --queries examples/birds.queries -o birds.html
    """
    from amplia.api.verdicts.report import Report

    check_output(output, base.path, queries)
    systems = system_names(system or DEFAULT_SYSTEMS)
    asked = gather_queries(texts, queries, base.path, timeout)
    with alarm(timeout):
        start, kb = time.monotonic(), base.open()
    title, is_patient = Path(source_name(base.path)).name, timeout is not None
    page = Report(kb, asked, systems, title, patient=is_patient)
    left = timeout and max(timeout - (time.monotonic() - start), _MOMENT_SECONDS)
    run_batch(page, "Reporting", left, lambda *_: write_out(page.html(), output))
    if page.has_given_up:
        note("note: some numbers took too long and are unknown; --timeout allows them longer")
