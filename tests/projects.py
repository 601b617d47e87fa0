"""Run Scrapy projects as their users do: from the command line, into a feed."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.forks import Fork
from tests.models import FIXED_MODEL
from tests.plugin.harness import ROOT

EXAMPLE = ROOT / "example_project"
# Long enough for pip to fill a new environment on a loaded machine.
TIMEOUT = 600
NO_DELAY = {"DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": False}


def run(*command, cwd=None):
    """Run a command that must succeed, and give all that it printed."""
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", timeout=TIMEOUT)
    output = done.stdout + done.stderr
    assert done.returncode == 0, output
    return output


def scrapy(*args, python=sys.executable, **settings):
    """The command line of a crawl that does not wait between requests."""
    settings = {"TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False, **settings}
    settings.setdefault("NEWSBODY_MODEL", FIXED_MODEL)
    options = [f"--set={name}={value}" for name, value in {**NO_DELAY, **settings}.items()]
    return [Path(python).with_name("scrapy"), *args, *options]


def crawl_in(folder, log, *args, **settings):
    """Run a ``scrapy`` command that must succeed in a forked process, and return its log."""
    process = Fork(["scrapy", *scrapy(*args, **settings)[1:]], cwd=folder, env=os.environ, log=log)
    status, output = process.wait(TIMEOUT), log.read_text("utf-8")
    assert status == 0, output
    return output


def read_feed(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
