"""Score `language` as pages are served, with no declaration, and with a false "en".

languages.txt has a line for each language, with the ids of its pages. A page's language is that on
which Lingua, CLD3 and fastText agree, given its labelled body (or the extracted one, where the
corpus has none). The package uses none of the three. The 18 pages on which they differ are
model-labelled.
"""

from argparse import ArgumentParser
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import mean

from benchmarks.tables import print_table
from corpus.pages import is_held_out, response_of
from corpus.score import Page, pages
from scrapy_newsbody.article import Origin
from scrapy_newsbody.metadata.language import find_language
from scrapy_newsbody.options import Options
from scrapy_newsbody.page.source import Source


def read_labels() -> dict[str, str]:
    lines = Path(__file__).with_name("languages.txt").read_text(encoding="utf-8").splitlines()
    return {page: code for code, *ids in map(str.split, lines) for page in ids}


def answers(page: Page) -> list[str | None]:
    extraction = Origin(Source.of(response_of(page), None), Options()).extraction
    served = find_language(extraction)
    return [replace(served, declared=code).code for code in (served.declared, None, "en")]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--held-out", action="store_true", help=is_held_out.__doc__)
    args = parser.parse_args()
    labels = read_labels()
    hits = defaultdict(list)
    for page in pages(args.corpus):
        code = labels.get(page.label["id"])
        if code and (is_held_out(page) or not args.held_out):
            group = {"en": "English", "zh": "Chinese"}.get(code, "Other languages")
            hits[group].append([answer == code for answer in answers(page)])
    hits["All"] = [row for rows in hits.values() for row in rows]
    print_table(
        ["Language", "Pages", "As served", "Undeclared", 'Declared "en"'],
        (
            [group, str(len(rows)), *(f"{mean(column):.1%}" for column in zip(*rows, strict=True))]
            for group, rows in hits.items()
        ),
    )


if __name__ == "__main__":
    main()
