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
TIMEOUT = 120


class Postgres:
    """Starts a server that asks for a password, and removes it at the end. For example::

    with Postgres() as server:
        store = server.new_database()
    """

    def __init__(self) -> None:
        self.password = token_hex(8)
        self.port = _free_port()
        self._programs = _programs_folder()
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
        return f"postgresql://{USER}:{self.password}@127.0.0.1:{self.port}/{database}"

    def new_database(self) -> str:
        """Create an empty database, and return its URL."""
        name = f"news{next(self._numbers)}"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", USER, name)
        return self.url(name)

    def start(self) -> None:
        options = f"-h 127.0.0.1 -p {self.port} -c unix_socket_directories=''"
        self._run("pg_ctl", "start", "--wait", "-D", "data", "-l", "server.log", "-o", options)

    def stop(self) -> None:
        """Close every connection and stop the server, if it is running."""
        if (self._folder / "data" / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "--wait", "-D", "data", "--mode", "fast")

    def restart(self) -> None:
        self.stop()
        self.start()

    def _create(self) -> None:
        (self._folder / "password").write_text(self.password)
        if self._account:
            for path in self._folder, self._folder / "password":
                os.chown(path, self._account.pw_uid, self._account.pw_gid)
        options = "--auth=scram-sha-256 --pwfile=password --encoding=UTF8 --locale=C --no-sync"
        self._run("initdb", "-D", "data", "-U", USER, *options.split())

    def _run(self, program: str, *arguments: str) -> None:
        done = subprocess.run(
            [self._programs / program, *arguments],
            cwd=self._folder,
            env={"PATH": os.defpath, "PGPASSWORD": self.password},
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


def _programs_folder() -> Path:
    debian = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(debian, key=lambda path: float(path.parts[-3]), default=None)
    if not (initdb := newest or shutil.which("initdb")):
        raise RuntimeError("PostgreSQL is not installed. On Debian: apt-get install postgresql")
    return Path(initdb).resolve().parent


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
