"""The PostgreSQL server of the tests."""

import atexit
from contextlib import ExitStack
from functools import cache

import pytest

from benchmarks.fleet.postgres import PASSWORD, Postgres, programs_folder

__all__ = ["PASSWORD", "server"]


@cache
def server():
    """Return the one server of this process's tests, or skip the test if none is installed."""
    if programs_folder() is None:
        pytest.skip("PostgreSQL is not installed")
    stack = ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(Postgres())
