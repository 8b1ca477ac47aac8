"""Every result that is a table gives the same rows in every format, and does not change."""

import csv
import html
import io
import json
import pkgutil
from dataclasses import FrozenInstanceError
from importlib import import_module

import pytest
from cases import EXAMPLES

import amplia
from amplia import forecasts, studies
from amplia.api.probabilities.ranges import RangeBatch
from amplia.api.result import TableResult
from amplia.api.verdicts.answers import ClosureBatch

# A label that each format must keep as text.
LABEL = "=<b>&_%"
BIRDS = amplia.load(EXAMPLES / "birds.kb").add(f'"{LABEL}": penguin => swims >= 0.9')
LOANS = EXAMPLES / "loans.csv"
CASES = {"penguin": ["yes", "no"], "bird": ["yes", "yes"]}
QUERIES = ["penguin => swims", "penguin => wings"]
RULE = ["a => b"], "a & c => b"
TABLES = {
    "Answers": lambda: BIRDS.ask_all(QUERIES, "p,w", tight=True, maxent=True),
    "Closure": lambda: ClosureBatch(amplia.load(EXAMPLES / "nixon.kb"), ["p", "z"]).finish(),
    "Conclusions": lambda: BIRDS.conclude("penguin"),
    "CaseConclusions": lambda: BIRDS.conclude_cases(CASES),
    "Predictions": lambda: BIRDS.classify(CASES, "swims"),
    "Bounds": lambda: BIRDS.bounds(QUERIES[0]),
    "CoherentBounds": lambda: BIRDS.bounds(QUERIES[0], coherent=True),
    "InheritedBounds": lambda: BIRDS.bounds("penguin & bird => swims", inherited=True),
    "Ranges": lambda: RangeBatch(BIRDS, map(BIRDS.query, QUERIES), False, 0, ["list"]).finish(),
    "RowBounds": lambda: amplia.load(EXAMPLES / "ponens.kb").bounds_by_row(
        "true => q", EXAMPLES / "ponens.csv", "conclusion", percent=True
    ),
    "MaxentFactors": BIRDS.maxent_factors,
    "Findings": lambda: BIRDS.add("penguin => swims").lint(),
    "Ranks": BIRDS.rank,
    "Changes": lambda: BIRDS.diff(BIRDS.without(LABEL)),
    "PostulateVerdict": lambda: amplia.postulate(*RULE, system="w"),
    "PostulateVerdicts": lambda: amplia.postulate(*RULE, system="p,z"),
    "PostulateTable": amplia.postulate_table,
    "Marks": lambda: amplia.check_folder(EXAMPLES / "derivations", BIRDS),
    "Soundness": lambda: amplia.Soundness("AND"),
    "Evaluation": lambda: amplia.learn(LOANS, "returned").evaluate(LOANS, sample=10),
    "TableCalibration": lambda: amplia.learn(LOANS).calibrate(LOANS, sample=200),
    "Ranking": lambda: forecasts.score_file(EXAMPLES / "forecasts.csv"),
    "ValueResult": lambda: studies.value_study(runs=10),
    "EntropyResult": lambda: studies.entropy_study(runs=10),
    "StudyRuns": lambda: studies.entropy_study(runs=10).runs(),
}


@pytest.fixture(scope="module", params=TABLES)
def table(request):
    found = TABLES[request.param]()
    assert type(found).__name__ == request.param
    return found


def test_every_kind_of_table_is_listed():
    def kinds(kind):
        return {kind.__name__}.union(*map(kinds, kind.__subclasses__()))

    for module in pkgutil.walk_packages(amplia.api.__path__, "amplia.api."):
        import_module(module.name)
    assert kinds(TableResult) - {"TableResult", "PlottedResult", "SimulationResult"} == set(TABLES)


def test_the_csv_has_the_records(table, tmp_path):
    table.to_csv(tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_bytes().decode() == table.csv()
    rows, records = list(csv.DictReader(io.StringIO(table.csv()))), table.records()
    assert records
    for row, record in zip(rows, records, strict=True):
        assert not any(isinstance(value, list | tuple | dict) for value in record.values())
        for column, cell in row.items():
            assert cell.removeprefix("'") == (
                "" if record.get(column) is None else str(record[column])
            )
            assert not cell.startswith("=")


def test_users_text_stays_text_in_each_format(table):
    text, markup, latex = table._view.text(), table._repr_html_(), table.latex()
    assert json.loads(json.dumps(table.json(), allow_nan=False)) and text
    assert "<table" in markup and ("tabular" in latex or "longtable" in latex)
    assert latex.startswith("\\documentclass") and "\\documentclass" not in table.latex(True)
    assert LABEL not in markup + latex
    assert (LABEL in text) == (html.escape(LABEL) in markup) == (r"b\textgreater{}\&\_\%" in latex)


def test_its_attributes_cannot_be_set(table):
    for name in vars(table):
        with pytest.raises(FrozenInstanceError):
            setattr(table, name, None)
