"""Read single files of a GitHub repository, without cloning it."""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

ENVIRONMENT = {
    # A shallow mirror names commits that we lack. Left to fetch those by itself, git gets the
    # same answer, and starts one fetch within another until the machine is full.
    "GIT_NO_LAZY_FETCH": "1",
    # GitHub answers for a deleted repository by asking for a password.
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "GCM_INTERACTIVE": "never",
    # Give up a transfer that has stood still for two minutes.
    "GIT_HTTP_LOW_SPEED_LIMIT": "1",
    "GIT_HTTP_LOW_SPEED_TIME": "120",
}
SETTINGS = [
    "protocol.version=2",  # lets us ask for any commit or blob by its id
    "fetch.negotiationAlgorithm=noop",  # to have a commit here is not to have its blobs
    "gc.auto=0",
    "maintenance.auto=false",
]


class GitError(Exception):
    """A git command failed. The message is git's own."""


def can_stop_lazy_fetches() -> bool:
    """Tell whether this git obeys GIT_NO_LAZY_FETCH. Backports make its version no guide."""
    with TemporaryDirectory() as folder:
        _run(Path(folder), "init", "--bare", "--template=")
        _run(Path(folder), "config", "remote.origin.url", f"{folder}/nowhere")
        _run(Path(folder), "config", "remote.origin.promisor", "true")
        lookup = _run(Path(folder), "cat-file", "-e", "1" * 40, GIT_TRACE="1")
    return b"fetch origin" not in lookup.stderr


class Repository:
    """A partial clone in an empty *folder*.

    It has no working tree: files are read as blobs, so no filter or line-ending rule changes
    them, and their names need not suit this file system.
    """

    def __init__(self, source: str, folder: Path) -> None:
        self._folder = folder
        self._git("init", "--bare", "--template=")
        self._git("remote", "add", "origin", f"https://github.com/{source}")

    def list_files(self, revision: str) -> dict[bytes, str]:
        """Fetch one commit's trees, with no history or content. Return each path's blob id."""
        self._git("fetch", "--no-tags", "--filter=blob:none", "--depth=1", "origin", revision)
        files = {}
        for entry in self._git("ls-tree", "-r", "-z", "FETCH_HEAD").split(b"\0")[:-1]:
            details, _, path = entry.partition(b"\t")
            _mode, _type, blob = details.split()
            files[path] = blob.decode()
        return files

    def fetch_blobs(self, blobs: Iterable[str]) -> None:
        """Fetch *blobs* in one request, so that they can be read."""
        self._git("fetch", "--no-tags", "--filter=blob:none", "origin", *blobs)

    def read(self, blob: str) -> bytes:
        return self._git("cat-file", "blob", blob)

    def _git(self, *arguments: str) -> bytes:
        process = _run(self._folder, *arguments)
        if process.returncode:
            raise GitError(" ".join(process.stderr.decode(errors="replace").split()))
        return process.stdout


def _run(folder: Path, *arguments: str, **variables: str) -> subprocess.CompletedProcess[bytes]:
    settings = [word for setting in SETTINGS for word in ("-c", setting)]
    return subprocess.run(
        ["git", f"--git-dir={folder}", *settings, *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env=os.environ | ENVIRONMENT | variables,
    )
