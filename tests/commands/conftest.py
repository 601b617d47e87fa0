import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.plugin.harness import PATIENCE
from tests.sites import Site

COMMAND = [Path(sys.executable).with_name("scrapy"), "newsbody"]


@pytest.fixture
def newsbody(tmp_path):
    """Run the command in an empty folder."""

    def run(*args, stdin=b"", env=None, stdout=subprocess.PIPE, stderr=subprocess.PIPE):
        done = subprocess.run(
            [*COMMAND, *args],
            cwd=tmp_path,
            env=os.environ | (env or {}),
            input=stdin,
            stdout=stdout,
            stderr=stderr,
            timeout=PATIENCE,
        )
        return done.returncode, (done.stdout or b"").decode(), (done.stderr or b"").decode()

    return run


@pytest.fixture
def project(tmp_path):
    """Make the folder a Scrapy project with the given settings module."""

    def make(settings):
        (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = project\n")
        (tmp_path / "project.py").write_text(settings, encoding="utf-8")

    return make


@pytest.fixture
def site():
    with Site() as site:
        yield site
