"""Work and memory grow no faster than the input. Calls are counted, so the clock plays no part."""

import cProfile
import tracemalloc
from functools import cache, partial

import pytest

from benchmarks.growth import read_archive, steps
from benchmarks.shapes import ARCHIVES, SHAPES, STATES, URL
from scrapy_newsbody import extract

COUNT = 20
# At ten times the size, a linear cost grows by 10 and a quadratic one by 100.
LINEAR = 20
# Less growth than this comes from rules that start to apply, and from the sizes of buffers.
SLACK = {"calls": 5_000, "bytes": 500_000}


def cost(step):
    profile = cProfile.Profile()
    tracemalloc.start()
    try:
        profile.runcall(step)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    return {"calls": sum(entry.callcount for entry in profile.getstats()), "bytes": peak}


def too_steep(steps_at):
    """Return the costs that grow too fast. *steps_at* gives named functions for a count."""

    @cache
    def costs(count):
        found = {name: cost(step) for name, step in steps_at(count)}
        return {f"{unit} for {name}": found[name][unit] for name in found for unit in SLACK}

    def added(name, count):
        return max(costs(count)[name] - costs(1)[name], 0)

    for _, step in steps_at(COUNT):  # This imports and loads what the input needs.
        step()
    return {
        name: [added(name, times * COUNT) for times in (1, 10, 20)]
        for name in costs(1)
        if added(name, 10 * COUNT) > LINEAR * added(name, COUNT) + SLACK[name.split()[0]]
        # A cost also jumps where more of the page becomes the body, but then it goes on in step.
        and added(name, 20 * COUNT) > 3 * added(name, 10 * COUNT)
    }


@pytest.mark.parametrize("name", SHAPES)
def test_every_result_of_a_page(name):
    assert too_steep(lambda count: steps(SHAPES[name](count))) == {}


def test_each_state_is_really_read():
    assert [name for name in STATES if not extract(STATES[name](COUNT), URL).is_article] == []


@pytest.mark.parametrize("name", ARCHIVES)
def test_reading_an_archive(name):
    assert too_steep(lambda count: [(name, partial(read_archive, ARCHIVES[name](count)))]) == {}


def test_quadratic_costs_are_noticed():
    def pairs(count):
        return [("pairs", lambda: [chr(a + b) * 9 for a in range(count) for b in range(count)])]

    assert set(too_steep(pairs)) == {"calls for pairs", "bytes for pairs"}
