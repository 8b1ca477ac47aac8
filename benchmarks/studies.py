"""Time the samplers, the studies and the scoring rules; or compare inputs to calibrated Z.

    python benchmarks/studies.py          # speeds, as ratios within this run
    python benchmarks/studies.py inputs   # what each input adds to calibrated Z

It needs the `test` extra.
"""

import subprocess
import sys
import time
from functools import partial

import highspy
import numpy as np
import scoringrules
from measuring import seconds

from amplia.probability.calibration.factors import SHAPE
from amplia.probability.scoring import brier, log_score, rps
from amplia.probability.scoring.validation import Array
from amplia.probability.studies.entropy.conclusions import StudyConclusions, calibration_cases
from amplia.probability.studies.entropy.distributions import BAND, entropy, propose
from amplia.probability.studies.entropy.fitting import best_factors, case_totals
from amplia.probability.studies.entropy.inference import infer, z_ranks
from amplia.probability.studies.entropy.sampling import Purpose, RunBatch, Runs, draw
from amplia.probability.studies.entropy.settings import Settings
from amplia.render.tables import text_table
from amplia.studies import entropy_study

LEVEL = 0.5
DISTRIBUTIONS = 500
FORECASTS = 1_000_000
INPUT_RUNS = 1000


def plain_rejection(rng: np.random.Generator, proposals: int) -> Array:
    """Draw whole distributions over four atoms, and keep those at the level."""
    worlds = np.ones((1, proposals))
    for _ in range(4):
        true = worlds * rng.random(worlds.shape)
        worlds = np.stack([worlds - true, true], axis=1).reshape(-1, proposals)
    bits = -(worlds * np.log2(worlds)).sum(axis=0)
    return worlds[:, abs(bits - LEVEL) <= BAND].T


def compare_samplers() -> None:
    """Time to draw distributions at low entropy, with means that show them to be alike."""
    rng = np.random.default_rng(0)
    samplers = {"plain": partial(plain_rejection, rng), "amplia": partial(propose, rng, 4, LEVEL)}
    rows, timings = [], []
    for name, sample in samplers.items():
        start, found = time.perf_counter(), np.empty((0, 16))
        while len(found) < DISTRIBUTIONS:
            found = np.concatenate([found, sample(2**12)])
        timings.append((time.perf_counter() - start) / len(found))
        aspects = (entropy(found), *np.sort(found).T[:-3:-1])
        means = [f"{x.mean():.4f} ± {x.std(ddof=1) / len(x) ** 0.5:.4f}" for x in aspects]
        rows.append([name, f"{timings[-1] * 1e3:.4f}", f"{timings[0] / timings[-1]:.0f}", *means])
    print(f"Distributions at entropy {LEVEL}")
    print(text_table(["", "ms each", "ratio", "entropy", "top world", "next world"], rows))


def compare_scoring() -> None:
    """Time to score forecasts. scoringrules gets its own form of input, prepared beforehand."""
    rng = np.random.default_rng(0)
    rows = []
    for size in (2, 3, 11):
        forecasts = rng.dirichlet(np.ones(size), FORECASTS)
        outcomes = rng.integers(size, size=FORECASTS)
        rivals = {rps: partial(scoringrules.rps_score, outcomes + 1, forecasts)}
        if size == 2:
            second = forecasts[:, 1].copy()
            rivals[brier] = partial(scoringrules.brier_score, outcomes, second)
            rivals[log_score] = partial(scoringrules.log_score, outcomes, second)
        else:
            rivals[brier] = partial(mean_brier, np.eye(size)[outcomes], forecasts)
        for rule, rival in rivals.items():
            ours, theirs = seconds(partial(rule, forecasts, outcomes)), seconds(rival)
            figures = (f"{figure:.1f}" for figure in (ours * 1e3, theirs * 1e3, theirs / ours))
            rows.append([rule.__name__, str(size), *figures])
    print(f"\n{FORECASTS:,} forecasts, in ms")
    print(text_table(["rule", "categories", "amplia", "scoringrules", "ratio"], rows, range(1, 5)))


def mean_brier(one_hot: Array, forecasts: Array) -> Array:
    """The Brier score over several categories, from scoringrules' score of one event."""
    return scoringrules.brier_score(one_hot, forecasts).mean(axis=1)


def time_studies() -> None:
    """The default studies as a user runs them, start-up included."""
    print("\nDefault studies")
    for name in ("entropy", "value"):
        for jobs in ("1", "2"):
            arguments = ["study", name, "--jobs", jobs]
            command = [sys.executable, "-m", "amplia", *arguments]
            taken = seconds(partial(subprocess.run, command, check=True, capture_output=True), 1)
            print(f"amplia {' '.join(arguments)}: {taken:.1f} s")
    start = time.process_time()
    entropy_study(atoms=8, premises=20, runs=16)
    each = (time.process_time() - start) / (7 * 16)
    print(f"8 atoms and 20 premises: {each * 1e3:.0f} CPU ms a run")


def tight_intervals(runs: Runs, found: StudyConclusions) -> Array:
    """The range of each conclusion's probability, taking the premises' probabilities as exact."""
    worlds = np.arange(2**runs.language.atoms, dtype=np.uint64)
    verifying, antecedent = (
        (masks[:, None] >> worlds & 1).astype(float)
        for masks in (runs.language.verifying, runs.language.antecedent)
    )
    columns = worlds.astype(np.int32)
    solver = highspy.Highs()
    solver.silent()
    solver.setOptionValue("presolve", "off")
    ends = []
    for run, query in zip(found.run, found.conditional, strict=True):
        solver.clearModel()
        solver.addVars(len(worlds), np.zeros(len(worlds)), np.full(len(worlds), np.inf))
        solver.addRow(1, 1, len(worlds), columns, antecedent[query])
        for premise in runs.premises[run]:
            row = verifying[premise] - runs.truth[run, premise] * antecedent[premise]
            solver.addRow(0, 0, len(worlds), columns, row)
        for sign in (1, -1):
            solver.changeColsCost(len(worlds), columns, sign * verifying[query])
            solver.run()
            ends.append(sign * solver.getObjectiveValue())
    return np.reshape(ends, (-1, 2))


def conclusions_with_inputs(
    purpose: Purpose, level: float
) -> tuple[StudyConclusions, dict[str, Array]]:
    """Z−P conclusions, and the class of each under every candidate input."""
    runs = draw(RunBatch(Settings(), purpose, level, 0, INPUT_RUNS))
    inferences = infer(runs.language, runs.premises, runs.premise_probabilities)
    found = StudyConclusions.added(runs, inferences, "z")
    cases = calibration_cases(runs, inferences, found)
    direct, band, consequent, antecedent = np.unravel_index(cases, SHAPE)
    language = runs.language
    masks = language.verifying[runs.premises], language.falsifying[runs.premises]
    ranks, _ = z_ranks(language, *masks)
    lower, upper = tight_intervals(runs, found).T
    return found, {
        "direct": direct,
        "bound": band,
        "shape": consequent * SHAPE[-1] + antecedent,
        "rank": np.minimum(ranks[found.run, found.conditional], 2),
        "tight": 2 * (lower > 1e-6) + (upper < 1 - 1e-6),
    }


def compare_inputs() -> None:
    """sPIR per inference with each choice of inputs, fitted and judged on separate runs."""
    used = ("direct", "bound", "shape")
    choices = [(), ("rank",), ("shape",), ("tight",), ("bound",), ("direct",), used]
    choices += [(*used, "rank"), (*used, "tight")]
    levels = Settings().levels
    rows = [[" + ".join(choice) or "one factor"] for choice in choices]
    for level in levels:
        fitting, fitting_inputs = conclusions_with_inputs(Purpose.FITTING, level)
        judged, judged_inputs = conclusions_with_inputs(Purpose.JUDGING, level)
        for row, choice in zip(rows, choices, strict=True):
            shape = (1, *[6] * len(choice))
            fitting_cases, judged_cases = (
                np.ravel_multi_index([0 * inputs["rank"], *map(inputs.get, choice)], shape)
                for inputs in (fitting_inputs, judged_inputs)
            )
            totals = (
                case_totals(fitting, fitting_cases, measure, 6 ** len(choice))
                for measure in ("inferences", "spir")
            )
            factors = np.take(best_factors(*totals, shape=shape), judged_cases)
            row.append(f"{judged.scaled(factors).measure('spir').mean():.3f}")
    print(text_table(["inputs", *map(str, levels)], rows, range(1, 8)))


if __name__ == "__main__":
    if sys.argv[1:] == ["inputs"]:
        compare_inputs()
    elif sys.argv[1:]:
        sys.exit(__doc__)
    else:
        compare_samplers()
        compare_scoring()
        time_studies()
