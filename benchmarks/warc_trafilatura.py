"""Print each story in a WARC file with warcio and trafilatura. It imports nothing of ours."""

import json
from argparse import ArgumentParser
from pathlib import Path

import trafilatura
from warcio import ArchiveIterator


def read(html: bytes, url: str, *, with_metadata: bool) -> dict[str, str | None]:
    if not with_metadata:
        return {"body": trafilatura.extract(html, include_comments=False)}
    found = trafilatura.bare_extraction(html, url=url, include_comments=False, with_metadata=True)
    return {name: getattr(found, name, None) for name in ("text", "title", "date", "author")}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--metadata", action="store_true", help="add the title, date and authors")
    args = parser.parse_args()
    with args.archive.open("rb") as file:
        for record in ArchiveIterator(file):
            if record.rec_type == "response":
                url = record.rec_headers["WARC-Target-URI"]
                story = read(record.content_stream().read(), url, with_metadata=args.metadata)
                print(json.dumps({"url": url, **story}, ensure_ascii=False))


if __name__ == "__main__":
    main()
