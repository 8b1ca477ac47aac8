"""Mutation testing of the two checkers: `make guards` changes one place at a time.

A guard is a `raise`, or a call that is made only so that it may reject. Whenever one rejects
something in a test, that test is run again without it. The rest of the trusted code computes: there
each comparison is negated, and each + or - exchanged, in the tests that reach it. A change that
makes no test fail is a survivor.
"""

import ast
import builtins
import copy
import os
import signal
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from pathlib import Path

import pytest
from _pytest.runner import runtestprotocol

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = [ROOT / "logic" / "checker", ROOT / "probability" / "checker"]
SOURCES = {str(path) for folder in FOLDERS for path in folder.rglob("*.py")}
REJECTING = ("unless", "refute", "check_", "witnesses", "fields", "_concludes")
EXCHANGED = {ast.Add: ast.Sub, ast.Sub: ast.Add}
RUNAWAY_SECONDS = 3
"""Without a guard on size, a forgery may never be answered."""
ONLY_FOR_SPEED = {"index > _LONG_SEARCH", "2 * count - 2"}
"""Changing these changes no result."""

places, reached, killed, changed = set(), set(), set(), set()


def is_guard(node):
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        name = ast.unparse(node.value.func).rpartition(".")[2]
        return name != "check_time" and any(word in name for word in REJECTING)
    return isinstance(node, ast.Raise) and "InputError" not in ast.unparse(node)


def mutant(node):
    if isinstance(node, ast.Compare):
        return ast.UnaryOp(ast.Not(), copy.deepcopy(node))
    if isinstance(node, ast.BinOp) and type(node.op) in EXCHANGED:
        left, right = copy.deepcopy([node.left, node.right])
        return ast.BinOp(left, EXCHANGED[type(node.op)](), right)
    return None


class Instrumenter(ast.NodeTransformer):
    def __init__(self, path):
        self.path, self.in_function = Path(path).relative_to(ROOT), False

    def visit(self, node):
        if isinstance(node, ast.FunctionDef) and not self.in_function:
            self.in_function = True
            node.body, self.in_function = list(map(self.visit, node.body)), False
            return node
        if self.in_function and is_guard(node):
            code = f"with watched({self.place(node)!r}) as _is_kept:\n if _is_kept: pass"
            (wrapper,) = self.parsed(code, node)
            wrapper.body[0].body = [node]
            return wrapper
        if self.in_function and (other := mutant(node)) and ast.unparse(node) not in ONLY_FOR_SPEED:
            choice = self.parsed(f"0 if is_kept({self.place(node)!r}) else 0", node)[0].value
            choice.body, choice.orelse = self.generic_visit(node), ast.copy_location(other, node)
            return choice
        return self.generic_visit(node)

    def place(self, node):
        places.add(place := f"{self.path}:{node.lineno}: {ast.unparse(node)[:70]}")
        return place

    def parsed(self, code, beside):
        for part in ast.walk(module := ast.parse(code)):
            ast.copy_location(part, beside)
        return module.body


@contextmanager
def watched(place):
    try:
        yield place not in changed
    except Exception:
        reached.add(place)
        raise


def is_kept(place):
    reached.add(place)
    return place not in changed


def instrumented(path):
    return compile(Instrumenter(path).visit(ast.parse(Path(path).read_bytes())), path, "exec")


def get_code(loader, name, original=SourceFileLoader.get_code):
    path = str(Path(loader.path).resolve())
    return instrumented(path) if path in SOURCES else original(loader, name)


builtins.watched, builtins.is_kept, SourceFileLoader.get_code = watched, is_kept, get_code
for source in SOURCES:
    instrumented(source)


def fails_with_change(item, place):
    """In a process of its own, since a wrong value may stay in a cache."""
    if not (child := os.fork()):
        try:
            changed.add(place)
            signal.setitimer(signal.ITIMER_PROF, RUNAWAY_SECONDS)
            os._exit(any(report.failed for report in runtestprotocol(item, log=False)))
        finally:
            os._exit(0)
    return os.waitpid(child, 0)[1] != 0


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item, nextitem):
    reached.clear()
    result = yield
    # A test that is too slow, or cannot be run twice, would seem to notice every change.
    if (open_ := sorted(reached - killed)) and not fails_with_change(item, None):
        killed.update(place for place in open_ if fails_with_change(item, place))
    return result


def pytest_sessionfinish(session):
    survivors = sorted(places - killed)
    print(f"\n{len(killed)} of {len(places)} changes to the checkers make a test fail")
    print(*(f"survives: {place}" for place in survivors), sep="\n")
    if survivors:
        session.exitstatus = 1
