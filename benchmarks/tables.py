"""Print results as the docs show them."""

from collections.abc import Iterable


def print_table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    header = list(header)
    for row in header, ["---"] * len(header), *rows:
        print(f"| {' | '.join(row)} |")
    print()
