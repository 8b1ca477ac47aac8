"""`amplia study`: the experiments of the two papers, and the fit of calibrated Z."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from amplia.cli.formats import Formats
from amplia.cli.loading import grouped_options
from amplia.cli.options import Timeout
from amplia.cli.recalibrate import (
    CalibrationBase,
    CalibrationData,
    CalibrationHoldout,
    calibrate_on_table,
)
from amplia.cli.tables import Encoding, SheetName, Weight
from amplia.cli.terminal import alarm, note, progress
from amplia.files.output import check_output, write_whole
from amplia.logic.errors import InputError, OutOfTime

if TYPE_CHECKING:
    from amplia.api.result import TableResult
    from amplia.probability.studies.simulation import Simulation
    from amplia.studies.results import SimulationResult

_FITTING_RUNS = 10_000

study = typer.Typer(no_args_is_help=True, rich_markup_mode=None)

Runs = Annotated[int, typer.Option(metavar="N", help="Runs at each entropy level.")]
Seed = Annotated[int, typer.Option(metavar="S", help="The same seed gives the same results.")]
Jobs = Annotated[int, typer.Option(metavar="N", help="Worker processes; -1 for one a core.")]
Dask = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler; 'local' starts a cluster."),
]
Plot = Annotated[
    str | None, typer.Option(metavar="FILE", help="Draw the figures, as .png, .svg or .pdf.")
]
Atoms = Annotated[int, typer.Option(metavar="N", help="From 3 to 8.")]
Premises = Annotated[int, typer.Option(metavar="N", help="Premises in a run, from 1 to 20.")]
Queries = Annotated[
    int | None,
    typer.Option(metavar="N", help="Sample so many queries a run. By default all, or else 100."),
]
Threshold = Annotated[float, typer.Option(metavar="P", help="The least probability of a premise.")]
Entropy = Annotated[
    list[str] | None,
    typer.Option(
        metavar="BITS,…",
        help="Entropy levels; 'any' is uncontrolled. By default seven, from 7/8 bit an atom.",
    ),
]
Sampler = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        help="How premises are drawn: 'reconstructed', with weights fitted to the paper's tables, "
        "or 'uniform', as its text reads.",
    ),
]


@study.callback()
def studies() -> None:
    """Repeat the experiments of Thorn and Schurz, and of Douven.

    \b
    Example:
      amplia study entropy --runs 200
    """


@study.command()
@grouped_options
def entropy(
    formats: Formats,
    atoms: Atoms = 4,
    premises: Premises = 3,
    threshold: Threshold = 0.9,
    entropy: Entropy = None,
    sampler: Sampler = "reconstructed",
    queries: Queries = None,
    also: Annotated[
        list[str] | None,
        typer.Option(metavar="NAMES", help="Any of w,lex,c, to count, and inherited, to score."),
    ] = None,
    score: Annotated[
        str, typer.Option(metavar="NAME", help="What calibrated Z aims at: acg, spir or eu.")
    ] = "spir",
    calibration: Annotated[
        str | None, typer.Option(metavar="FILE", help="Judge this calibration, not the default.")
    ] = None,
    runs: Runs = 1000,
    each_run: Annotated[
        bool, typer.Option("--each-run", help="Give a row for each run, in place of the tables.")
    ] = False,
    seed: Seed = 0,
    jobs: Jobs = 1,
    dask: Dask = None,
    plot: Plot = None,
    timeout: Timeout = None,
) -> None:
    """Score O, P, Z, QC and maximum entropy (Thorn and Schurz).

    \b
    Example:
      amplia study entropy --premises 4 --entropy 3,2,1 --csv results.csv
    """
    from amplia.probability.studies.entropy.settings import Settings
    from amplia.probability.studies.entropy.study import EntropyStudy
    from amplia.studies import EntropyResult, load_calibration

    formats.check_with_plot(plot, calibration)
    settings = Settings(
        atoms, premises, threshold, _levels(entropy), sampler.lower(), runs, seed, queries
    )
    if plot and settings.levels == [None]:
        raise InputError("a plot needs an entropy level other than 'any'")
    stored = load_calibration(calibration) if calibration else None
    simulation = EntropyStudy(settings, also=_items(also), score=score.lower(), calibration=stored)
    if each_run:
        simulation.tables(None)  # Refuses a study that is too long to keep its runs.

    def report() -> None:
        result = EntropyResult(simulation)
        _report(result, result.runs() if each_run else result, formats, plot)

    with _keeping_results(report, simulation):
        _run(simulation, jobs, dask, timeout)


@study.command()
@grouped_options
def value(
    formats: Formats,
    hypotheses: Annotated[
        list[str] | None,
        typer.Option(metavar="N,…", help="Numbers of hypotheses.  [default: 11,21,51,101]"),
    ] = None,
    runs: Annotated[int, typer.Option(metavar="N", help="Forecasts for each number.")] = 5000,
    seed: Seed = 0,
    jobs: Jobs = 1,
    dask: Dask = None,
    plot: Plot = None,
    timeout: Timeout = None,
) -> None:
    """Find which scoring rule tracks a forecast's value (Douven).

    \b
    Example:
      amplia study value --runs 1000 --plot figures.png
    """
    from amplia.probability.studies.value.published import VALUE_SIZES
    from amplia.probability.studies.value.study import ValueStudy
    from amplia.studies import ValueResult

    formats.check_with_plot(plot)
    sizes = [_parsed(int, item, "a number of hypotheses") for item in _items(hypotheses)]
    simulation = ValueStudy(hypotheses=sizes or VALUE_SIZES, runs=runs, seed=seed)

    def report() -> None:
        result = ValueResult(simulation)
        _report(result, result, formats, plot)

    with _keeping_results(report, simulation):
        _run(simulation, jobs, dask, timeout)


@study.command()
def calibrate(
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE", help="The JSON to write.")
    ],
    data: CalibrationData = None,
    kb: CalibrationBase = None,
    holdout: CalibrationHoldout = 0.3,
    weight: Weight = None,
    sheet: SheetName = None,
    encoding: Encoding = None,
    atoms: Atoms = 4,
    premises: Premises = 3,
    threshold: Threshold = 0.9,
    entropy: Entropy = None,
    sampler: Sampler = "reconstructed",
    queries: Queries = None,
    runs: Runs = _FITTING_RUNS,
    seed: Seed = 0,
    jobs: Jobs = 1,
    dask: Dask = None,
    timeout: Timeout = None,
) -> None:
    """Fit the factors by which calibrated Z lowers its bounds.

    The defaults give amplia's own calibration. A fit that is cut short writes nothing.

    \b
    Example:
      amplia study calibrate --atoms 5 --runs 2000 -o five-atoms.json
    """
    from amplia.probability.studies.entropy.fitting import CalibrationFit
    from amplia.probability.studies.entropy.settings import Settings

    settings = Settings(
        atoms, premises, threshold, _levels(entropy), sampler.lower(), runs, seed, queries
    )
    if data is not None:
        if dask or settings != Settings(entropies=[], runs=_FITTING_RUNS, seed=seed):
            raise InputError("with --data nothing is simulated; leave out the simulation's options")
        calibrate_on_table(data, (weight, sheet, encoding), kb, output, holdout, seed, timeout)
        return
    if kb is not None:
        raise InputError("--kb needs a table; add --data CSV")
    check_output(output)
    fit = CalibrationFit(settings)
    _run(fit, jobs, dask, timeout)
    write_whole(output, fit.calibration.to_json())
    note(f"fitted on {fit.finished_runs:,} runs and written to {output}")


def _items(options: list[str] | None) -> list[str]:
    return " ".join(options or ()).lower().replace(",", " ").split()


def _parsed(kind: Callable[[str], Any], item: str, what: str) -> Any:
    try:
        return kind(item)
    except ValueError:
        raise InputError(f"{item!r:.40} is not {what}") from None


def _levels(options: list[str] | None) -> list[float | None]:
    what = "an entropy level, such as 2.5 or 'any'"
    return [None if item == "any" else _parsed(float, item, what) for item in _items(options)]


def _run(
    simulation: "Simulation[Any, Any]", jobs: int, dask: str | None, timeout: float | None
) -> None:
    from amplia.probability.studies.cluster import on_dask

    # The time limit covers a cluster's start, but has ended before the cluster shuts down.
    with (
        ExitStack() as cluster,
        progress("Simulating", simulation.planned_runs) as advance,
        alarm(timeout),
    ):
        if dask:
            cluster.enter_context(on_dask(dask, jobs))
        simulation.run(-1 if dask else jobs, advance)


@contextmanager
def _keeping_results(
    report: Callable[[], None], simulation: "Simulation[Any, Any]"
) -> Iterator[None]:
    """Report after the block, also where time or the user stopped it with some runs done."""
    try:
        yield
    except (OutOfTime, KeyboardInterrupt):
        if simulation.finished_runs:
            report()
        raise
    report()


def _report(
    result: "SimulationResult", table: "TableResult", formats: Formats, plot: str | None
) -> None:
    formats.give(table)
    if plot:
        result.plot(plot)
    # Bare rows have no room for these.
    for warning in result.notes if formats.csv == "-" or table is not result else ():
        note(warning)
