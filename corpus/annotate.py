"""Write the annotations of a corpus folder's sets, from which `corpus.fetch` rebuilds them."""

import argparse
from collections import defaultdict
from pathlib import Path

from tqdm import tqdm

from corpus import annotations, score
from corpus.pages import response_of


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m corpus.annotate", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--annotations", type=Path, default=annotations.SETS, metavar="FOLDER")
    args = parser.parse_args()

    sets = defaultdict(list)
    public = [page for page in score.pages(args.corpus) if "source" in page.label]
    for page in tqdm(public, unit="page", disable=None):
        response = response_of(page)
        annotation = annotations.to_annotation(page.label, response.body, response.encoding)
        sets[page.group].append(annotation)
    for name, rows in sets.items():
        annotations.write_set(args.annotations, name, rows)


if __name__ == "__main__":
    main()
