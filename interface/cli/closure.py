"""`amplia closure`."""

from amplia.api.verdicts.answers import ClosureBatch
from amplia.cli.batches import run_batch
from amplia.cli.formats import Formats
from amplia.cli.loading import BaseSource, grouped_options
from amplia.cli.options import Systems, Timeout
from amplia.logic.checker.table import DEFAULT_SYSTEMS, system_names


@grouped_options
def closure(
    base: BaseSource,
    formats: Formats,
    system: Systems = None,
    timeout: Timeout = None,
) -> None:
    """List all that each system infers between conjunctions of literals.

    \b
    Example:
      amplia closure examples/nixon.kb --system o,p
    """
    formats.check(base.path)
    batch = ClosureBatch(base.open, system_names(system or DEFAULT_SYSTEMS))
    run_batch(batch, "Inferring", timeout, formats.give)
