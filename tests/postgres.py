"""Debian's PostgreSQL server, on loopback and in a temporary folder."""

import atexit
import os
import shutil
import socket
import subprocess
from contextlib import ExitStack
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import mkdtemp

import psycopg
import pytest

INITDB = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
PASSWORD = "hush-7c1e"


class Postgres:
    """Has the role ``news``, which needs `PASSWORD`. It can be stopped and started again."""

    def __init__(self):
        self._folder = Path(mkdtemp(prefix="newsbody-postgres-"))
        self._user = "postgres" if os.geteuid() == 0 else None  # The server refuses to be root.
        self._numbers = count()
        self.is_running = False
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def __enter__(self):
        (self._folder / "password").write_text(PASSWORD)
        if self._user:
            shutil.chown(self._folder, self._user)
        options = "--username=news --pwfile=password --auth=password --encoding=UTF8 --locale=C"
        self._run("initdb", "--no-sync", *options.split())
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        if not self.is_running:
            options = f"-F -h 127.0.0.1 -p {self.port} -k ''"
            self._run("pg_ctl", "start", "--log=log", f"--options={options}")
            self.is_running = True

    def stop(self):
        if self.is_running:
            self._run("pg_ctl", "stop", "--mode=fast")
            self.is_running = False

    def url(self, database, login=f"news:{PASSWORD}"):
        return f"postgresql://{login}@127.0.0.1:{self.port}/{database}"

    def create_database(self, options=""):
        """Return the URL of a new, empty database."""
        name = f"news{next(self._numbers)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def _run(self, program, *arguments):
        command = [INITDB.with_name(program), "--pgdata=data", *arguments]
        done = subprocess.run(command, cwd=self._folder, user=self._user, capture_output=True)
        assert done.returncode == 0, done.stderr


@cache
def server():
    """Return the one server of this process's tests, or skip the test if none is installed."""
    if INITDB is None:
        pytest.skip("Debian's postgresql is not installed")
    stack = ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(Postgres())
