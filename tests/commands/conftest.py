import os
import subprocess
import sys
from contextlib import chdir
from io import BytesIO, TextIOWrapper
from pathlib import Path
from tempfile import TemporaryFile
from unittest.mock import patch

import pytest
from scrapy.cmdline import execute
from scrapy.settings import Settings

from tests.models import FIXED_MODEL
from tests.plugin.harness import PATIENCE
from tests.sites import Site

ARGUMENTS = ["newsbody", "-s", f"NEWSBODY_MODEL={FIXED_MODEL}"]
COMMAND = [Path(sys.executable).with_name("scrapy"), *ARGUMENTS]


@pytest.fixture
def newsbody(tmp_path):
    """Call the command in an empty folder. It can download nothing, as that needs a reactor."""

    def run(*args, stdin=b""):
        output, errors = (TextIOWrapper(BytesIO(), "utf-8", write_through=True) for _ in range(2))
        with TemporaryFile("w+") as piped, chdir(tmp_path):
            piped.buffer.write(stdin)
            piped.seek(0)
            streams = patch.multiple(sys, stdin=piped, stdout=output, stderr=errors)
            with streams, pytest.raises(SystemExit) as end:
                execute(["scrapy", *ARGUMENTS, *args], Settings())
        return end.value.code, output.buffer.getvalue().decode(), errors.buffer.getvalue().decode()

    return run


@pytest.fixture
def process(tmp_path):
    """Run the command in a process of its own, in the same folder."""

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
