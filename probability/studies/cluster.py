"""Sending a study's batches to Dask."""

import logging
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from joblib import cpu_count, parallel_config

from amplia.logic.errors import InputError
from amplia.probability.studies.simulation import check_jobs

_LOOPBACK = "127.0.0.1"
_CONNECT_SECONDS = 10


@contextmanager
def on_dask(address: str = "local", workers: int = -1) -> Iterator[None]:
    """Run the studies inside the block on the scheduler at `address`.

    "local" starts a cluster of so many workers on loopback, with no dashboard, and ends it after.
    """
    try:
        from distributed import Client, LocalCluster
    except ImportError:
        raise InputError("Dask is not installed; install amplia with its 'dask' extra") from None
    check_jobs(workers)
    with ExitStack() as stack:
        if local := address == "local":
            cluster = LocalCluster(  # type: ignore[no-untyped-call]
                n_workers=cpu_count() if workers == -1 else workers,
                threads_per_worker=1,
                host=_LOOPBACK,
                # With None here, the scheduler's status pages would take a fixed port.
                dashboard_address=f"{_LOOPBACK}:0",
                scheduler_kwargs={"dashboard": False},
                silence_logs=logging.CRITICAL,
            )
            address = stack.enter_context(cluster).scheduler_address
        try:
            client = Client(address, timeout=_CONNECT_SECONDS)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
        with client, parallel_config(backend="dask"):
            if local:
                client.run(_leave_interrupts_to_the_parent)
            yield


def _leave_interrupts_to_the_parent() -> None:
    # Ctrl-C reaches every process at the terminal, and each worker would print a traceback.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
