"""A PostgreSQL server on loopback, whose data is in a temporary folder."""

import os
import pwd
import shutil
import socket
import subprocess
from itertools import count
from pathlib import Path
from secrets import token_hex
from tempfile import mkdtemp
from typing import Self

USER = "news"
PASSWORD = token_hex(8)
TIMEOUT = 120


class Postgres:
    """Starts a server that asks for a password, and removes it at the end. For example::

    with Postgres() as server:
        store = server.new_database()
    """

    def __init__(self) -> None:
        self.port = _free_port()
        if (programs := programs_folder()) is None:
            raise RuntimeError("PostgreSQL is not installed. On Debian: apt-get install postgresql")
        self._programs = programs
        self._account = _account()
        self._numbers = count(1)

    def __enter__(self) -> Self:
        self._folder = Path(mkdtemp(prefix="postgres-"))
        try:
            self._create()
            self.start()
        except BaseException:
            shutil.rmtree(self._folder)
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
        shutil.rmtree(self._folder)

    def url(self, database: str = "postgres") -> str:
        return f"postgresql://{USER}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self, *options: str) -> str:
        """Create an empty database, and return its URL."""
        name = f"news{next(self._numbers)}"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", USER, *options, name)
        return self.url(name)

    @property
    def is_running(self) -> bool:
        return (self._folder / "data" / "postmaster.pid").exists()

    def start(self) -> None:
        if self.is_running:
            return
        options = f"-h 127.0.0.1 -p {self.port} -c unix_socket_directories=''"
        self._run("pg_ctl", "start", "--wait", "-D", "data", "-l", "server.log", "-o", options)

    def stop(self) -> None:
        """Close every connection and stop the server, if it is running."""
        if self.is_running:
            self._run("pg_ctl", "stop", "--wait", "-D", "data", "--mode", "fast")

    def restart(self) -> None:
        self.stop()
        self.start()

    def _create(self) -> None:
        (self._folder / "password").write_text(PASSWORD)
        if self._account:
            for path in self._folder, self._folder / "password":
                os.chown(path, self._account.pw_uid, self._account.pw_gid)
        options = "--auth=scram-sha-256 --pwfile=password --encoding=UTF8 --locale=C --no-sync"
        self._run("initdb", "-D", "data", "-U", USER, *options.split())

    def _run(self, program: str, *arguments: str) -> None:
        done = subprocess.run(
            [self._programs / program, *arguments],
            cwd=self._folder,
            env={"PATH": os.defpath, "PGPASSWORD": PASSWORD},
            user=self._account and self._account.pw_uid,
            group=self._account and self._account.pw_gid,
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
        )
        if done.returncode:
            log = self._folder / "server.log"
            details = log.read_text() if log.exists() else ""
            raise RuntimeError(f"{program} failed:\n{done.stderr}{details}")


def programs_folder() -> Path | None:
    debian = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(debian, key=lambda path: float(path.parts[-3]), default=None)
    initdb = newest or shutil.which("initdb")
    return Path(initdb).resolve().parent if initdb else None


def _account() -> pwd.struct_passwd | None:
    """Return the user to run the server as, because PostgreSQL refuses to run as root."""
    if os.geteuid() != 0:
        return None
    try:
        return pwd.getpwnam("postgres")
    except KeyError:
        return pwd.getpwnam("nobody")


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
