"""Mutation testing of the checkers: `make guards` takes each guard out, to see a test fail.

A guard is a `raise`, or a call that is made only so that it may reject. Whenever one rejects
something in a test, that test is run again without it.
"""

import ast
import builtins
import signal
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from pathlib import Path

import pytest
from _pytest.runner import runtestprotocol

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = [ROOT / "logic" / "checker", ROOT / "probability" / "checker"]
SOURCES = {str(path) for folder in FOLDERS for path in folder.rglob("*.py")}
REJECTING = ("require", "refute", "check_", "witness", "fields", "_compare", "_concludes")
RUNAWAY_SECONDS = 10
"""Without a guard on size, a forgery may never be answered."""

guards, rejected, killed, removed = set(), set(), set(), set()


def is_guard(node):
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        name = ast.unparse(node.value.func).rpartition(".")[2]
        return name != "check_time" and any(word in name for word in REJECTING)
    return isinstance(node, ast.Raise) and "InputError" not in ast.unparse(node)


class Instrumenter(ast.NodeTransformer):
    def __init__(self, path):
        self.path = Path(path).relative_to(ROOT)

    def visit(self, node):
        if not is_guard(node):
            return self.generic_visit(node)
        guards.add(place := f"{self.path}:{node.lineno}")
        (wrapper,) = ast.parse(f"with watched({place!r}) as _is_kept:\n if _is_kept: pass").body
        for part in ast.walk(wrapper):
            ast.copy_location(part, node)
        wrapper.body[0].body = [node]
        return wrapper


@contextmanager
def watched(place):
    try:
        yield place not in removed
    except Exception:
        rejected.add(place)
        raise


def instrumented(path):
    return compile(Instrumenter(path).visit(ast.parse(Path(path).read_bytes())), path, "exec")


def get_code(loader, name, original=SourceFileLoader.get_code):
    path = str(Path(loader.path).resolve())
    return instrumented(path) if path in SOURCES else original(loader, name)


builtins.watched, SourceFileLoader.get_code = watched, get_code
signal.signal(signal.SIGPROF, lambda *_: pytest.fail("the check ran away", pytrace=False))
for source in SOURCES:
    instrumented(source)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item, nextitem):
    rejected.clear()
    result = yield
    for place in sorted(rejected - killed):
        removed.add(place)
        signal.setitimer(signal.ITIMER_PROF, RUNAWAY_SECONDS)
        if any(report.failed for report in runtestprotocol(item, log=False, nextitem=nextitem)):
            killed.add(place)
        signal.setitimer(signal.ITIMER_PROF, 0)
        removed.clear()
    return result


def pytest_sessionfinish(session):
    survivors = sorted(guards - killed)
    print(f"\n{len(killed)} of {len(guards)} guards make a test fail when they are taken out")
    print(*(f"survives: {place}" for place in survivors), sep="\n")
    if survivors:
        session.exitstatus = 1
