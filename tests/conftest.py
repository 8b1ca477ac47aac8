import gc
import shutil

import pytest
from cases import EXAMPLES


def pytest_collection_finish():
    """Each full collection would otherwise walk through all the libraries and tests again."""
    gc.freeze()


@pytest.fixture
def workplace(tmp_path, monkeypatch):
    """Work in an empty folder that has a copy of the examples."""
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path
