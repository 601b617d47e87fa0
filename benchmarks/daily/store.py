"""The size and speed of a store that holds many stories."""

import resource
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter, time

from benchmarks.tables import print_table
from scrapy_newsbody.copies.comparison import Text
from scrapy_newsbody.daily.store.records import State, StoryRecord
from scrapy_newsbody.daily.store.store import Store
from scrapy_newsbody.urls import Address

WORDS_PER_STORY = 600
STORIES_PER_DAY = 10_000
STORIES_PER_FILL = 100_000
SITES = 500
SAMPLE = 2000
DAYS = 90


def url_of(number: int) -> str:
    return f"https://www.site{number % SITES}.example/world/2025/03/09/ferry-returns-{number}.html"


def text_of(number: int) -> Text:
    """Random hashes, since a million real bodies would take long to write and to hash."""
    random = Random(number)
    return Text("", [random.getrandbits(32) for _ in range(10)], random.randbytes(WORDS_PER_STORY))


def add(store: Store, number: int) -> None:
    address = Address.exact(url_of(number))
    record = StoryRecord(
        str(address), url_of(number), address.host, time(), time(), State.DELIVERED
    )
    record.digest, record.is_changed = hash(address), True
    record.title, record.published = "The night ferry returns to the islands", "2025-03-09"
    store.put_story(record)
    store.add_original(url_of(number), text_of(number))


def seconds(action: Callable[[], object]) -> float:
    start = perf_counter()
    action()
    return perf_counter() - start


def each(action: Callable[[int], object], numbers: range, *, expected: bool) -> str:
    start = perf_counter()
    if any(bool(action(number)) != expected for number in numbers):
        raise RuntimeError("the store gave a wrong answer")
    return f"{(perf_counter() - start) / len(numbers) * 1000:.3f} ms"


def measure(path: Path, count: int) -> dict[str, str]:
    for first in range(0, count, STORIES_PER_FILL):
        store = Store(path, DAYS)
        for number in range(first, min(first + STORIES_PER_FILL, count)):
            add(store, number)
        store.save()
        store.close()
    known = range(0, count, max(count // SAMPLE, 1))
    new = range(count, count + STORIES_PER_DAY)
    start = perf_counter()
    store = Store(path, DAYS)
    for site in range(SITES):
        store.site(f"site{site}.example")
        store.unsettled_stories(f"site{site}.example", "")
    opening = perf_counter() - start

    def look_up(number: int) -> StoryRecord | None:
        return store.story(str(Address.exact(url_of(number))))

    def find(number: int) -> list[str]:
        return store.originals_of(text_of(number), "https://copy.example/")

    results = {
        "File": f"{path.stat().st_size / 1e6:,.0f} MB",
        "Opening it, and finding what is pending": f"{opening:.2f} s",
        "Looking up a URL": each(look_up, known, expected=True),
        "Finding a copy's original": each(find, known, expected=True),
        "Finding that a story is new": each(find, new, expected=False),
        "Adding a story": each(lambda n: add(store, n), new, expected=False),
        f"Saving a run of {STORIES_PER_DAY:,}": f"{seconds(store.save):.1f} s",
    }
    store.close()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return results | {"Peak memory": f"{peak / (1e6 if sys.platform == 'darwin' else 1e3):.0f} MB"}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--stories", type=int, default=1_000_000)
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        results = measure(Path(folder, "news.db"), args.stories)
    print_table([f"With {args.stories:,} stories", ""], results.items())


if __name__ == "__main__":
    main()
