"""The PostgreSQL server that the tests share with the benchmarks."""

from benchmarks.fleet.postgres import Postgres

__all__ = ["Postgres"]
