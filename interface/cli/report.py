"""`amplia report`."""

from pathlib import Path

from amplia.cli.batches import then_deliver, write_out
from amplia.cli.loading import gather_queries, open_base
from amplia.cli.options import BaseFile, Block, Output, QueryFile, QueryTexts, Systems, Timeout
from amplia.cli.terminal import progress
from amplia.files import check_output, source_name
from amplia.logic.systems import DEFAULT_SYSTEMS, system_names


def report(
    base: BaseFile,
    texts: QueryTexts = None,
    queries: QueryFile = None,
    system: Systems = None,
    output: Output = None,
    block: Block = None,
    timeout: Timeout = None,
) -> None:
    """Write one HTML page with the ranks, the answers, their tight intervals and their proofs.

    \b
    Example:
      amplia report examples/birds.kb --queries examples/birds.queries -o birds.html
    """
    from amplia.report.page import Report

    check_output(output, base, queries)
    systems = system_names(system or DEFAULT_SYSTEMS)
    asked = gather_queries(texts, queries, base, timeout)
    page = None

    def deliver() -> None:
        if page:
            write_out(page.html(), output)

    with then_deliver(timeout, deliver):
        kb = open_base(base, block)
        page = Report(kb, list(map(kb.query, asked)), systems, Path(source_name(base)).name)
        with progress("Reporting", page.steps) as advance:
            page.compute(advance)
