"""Tune Python's garbage collector, which only a command may do, since it has its own process."""

import gc

ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000


def collect_less_often() -> None:
    """Spare the collector the imported modules, and the objects of a page that is being read."""
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
