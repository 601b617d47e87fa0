import subprocess
import sys

import pytest

from corpus.folder import LABELS, write_page, write_rows
from tests.plugin.harness import PATIENCE, ROOT


@pytest.fixture
def write_set():
    def write(folder, labelled_pages):
        labels = [{"id": write_page(folder, page), **label} for page, label in labelled_pages]
        write_rows(folder / LABELS, labels)

    return write


@pytest.fixture
def run():
    def run_module(module, *arguments, env=None):
        command = [sys.executable, "-m", module, *map(str, arguments)]
        return subprocess.run(
            command, cwd=ROOT, env=env, capture_output=True, encoding="utf-8", timeout=PATIENCE
        )

    return run_module
