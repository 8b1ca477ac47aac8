"""The examples in the README, the manual and the docstrings.

A `console` block has commands with what they print, where `...` stands for anything. A `python`
block is a doctest. The blocks of a page run in order, in one folder.
"""

import doctest
import importlib
import os
import re
import shutil
import subprocess
import sys
from inspect import isfunction
from pathlib import Path

import pytest
from cases import ROOT

import amplia
from amplia.logic import limits

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SLOW_PAGES = "README", "data", "lean", "proofs", "reasons"
MODULES_WITH_EXAMPLES = [
    ".".join([package, *path.relative_to(ROOT / folder).with_suffix("").parts]).removesuffix(
        ".__init__"
    )
    for folder, package in [
        ("interface", "amplia"),
        *((n, f"amplia.{n}") for n in ("logic", "grammar", "probability")),
    ]
    for path in sorted((ROOT / folder).rglob("*.py"))
    if ">>>" in path.read_text(encoding="utf-8")
]
OPTIONS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def check_console(block):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        if command.startswith("lean ") and not shutil.which("lean"):
            continue
        done = subprocess.run(
            command,
            shell=True,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"PATH": path},
        )
        is_refusal = expected.startswith(("error:", "rejected:"))
        shown = done.stderr[done.stderr.find(expected[:6]) :] if is_refusal else done.stdout
        assert bool(done.returncode) == is_refusal, f"{command}\n{done.stderr}"
        assert doctest.OutputChecker().check_output(expected, shown, OPTIONS), f"{command}\n{shown}"


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.slow] * (page.stem in SLOW_PAGES))
        for page in PAGES
    ],
)
def test_the_examples_on_a_page(page, workplace):
    names = {}
    text = page.read_text(encoding="utf-8")
    for kind, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if kind == "console":
            check_console(block)
        elif kind == "kb":
            assert amplia.parse(block).statements
        elif kind == "python":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            failed, tried = doctest.DocTestRunner(optionflags=OPTIONS).run(test, clear_globs=False)
            assert tried and not failed
            names = test.globs
    for target in re.findall(r"\]\(([^):#]+)[)#]", text):
        assert (page.parent / target).exists()


@pytest.mark.parametrize("name", MODULES_WITH_EXAMPLES)
def test_the_examples_in_docstrings(name, workplace):
    failed, tried = doctest.testmod(importlib.import_module(name))
    assert tried and not failed


# Each limit's page, and the words around its figure there.
LIMITS = {
    "FILE_BYTES": ("language", "a file of queries | {} |"),
    "CERTIFICATE_BYTES": ("certificates", "the size of a file | {} |"),
    "NESTING": ("language", "depth of brackets | {} |"),
    "INCLUDE_DEPTH": ("language", "depth of includes | {} |"),
    "NUMBER_LENGTH": ("language", "characters in a number | {} |"),
    "EXPONENT": ("language", "exponent | ±{} |"),
    "CERTIFICATE_NUMBER_LENGTH": ("certificates", "common denominator | {} |"),
    "CLOSURE_ATOMS": ("language", "for `closure` | {} |"),
    "SYMBOLIC_PREMISES": ("formulas", "The limit is {} premises"),
    "INHERITED_CHOICES": ("inherited", "At most {} choices"),
    "DISTRIBUTION_WORLDS": ("certificates", "worlds in a distribution | {} |"),
    "COUNTED_TERMS": ("certificates", "the highest k used | {} |"),
    "RANKED_WORLDS": ("reasons", "up to {} worlds"),
    "PRESERVATION_PREMISES": ("rules", "up to {} defaults"),
    "POLYNOMIAL_TERMS": ("certificates", "a polynomial | {} terms"),
    "THRESHOLD_DEGREE": ("certificates", "up to {} symbols"),
    "MAXENT_CELLS": ("maxent", "may have {} cells"),
    "ELIMINATION_CELLS": ("certificates", "bits of the weights | {} |"),
    "BRANCHING_LITERALS": ("certificates", "their clauses | {} |"),
    "TABLE_BYTES": ("data", "#long-tables) | {} |"),
    "WORKBOOK_BYTES": ("data", "a workbook, unpacked | {} |"),
    "CELL_LENGTH": ("data", "characters in a cell | {} |"),
    "TABLE_COLUMNS": ("data", "| columns | {} |"),
    "TOTAL_WEIGHT": ("data", "the sum of the weights | {} |"),
    "LEARNT_VALUES": ("data", "values of a learnt attribute | {} |"),
    "LEARNT_CLASSES": ("data", "classes of a target | {} |"),
    "LEARNT_RULES": ("data", "learnt rules | {} |"),
    "SAMPLED_QUERIES": ("data", "sampled queries | {} |"),
    "CASE_TERMS": ("certificates", "not certified | {} |"),
    "W_WORLDS": ("certificates", "| {} of each"),
    "SPELT_LENGTH": ("certificates", "spelt out | {} characters"),
    "NAMED_FORMULA_SIZE": ("language", "written out | {} |"),
    "POSTULATE_CONDITIONALS": ("rules", "up to {} conditionals"),
    "SUBMISSION_SECONDS": ("teaching", "over {} seconds"),
}


@pytest.mark.parametrize("name", [name for name in dir(limits) if name.isupper()])
def test_the_manual_states_a_limit_in_its_place(name):
    (page, words), value = LIMITS[name], getattr(limits, name)
    text = " ".join((ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8").split())
    assert words.format(f"{value >> 20} MiB" if name.endswith("BYTES") else f"{value:,}") in text


def test_each_public_function_and_method_has_an_example():
    public = (getattr(amplia, name) for name in amplia.__all__)
    methods = (vars(each).items() for each in (amplia.KnowledgeBase, amplia.Answer))
    named = {name: member for members in methods for name, member in members if name[0] != "_"}
    internal = "beside", "settled", "checked", "with_quick_interval"
    functions = [*public, *(f for name, f in named.items() if name not in internal)]
    assert [f.__name__ for f in functions if isfunction(f) and ">>>" not in f.__doc__] == []
