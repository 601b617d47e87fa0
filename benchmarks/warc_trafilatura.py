"""Print each body in a WARC file with warcio and trafilatura. It imports nothing of ours."""

import json
import sys
from pathlib import Path

import trafilatura
from warcio import ArchiveIterator


def main() -> None:
    with Path(sys.argv[1]).open("rb") as file:
        for record in ArchiveIterator(file):
            if record.rec_type == "response":
                body = trafilatura.extract(record.content_stream().read(), include_comments=False)
                url = record.rec_headers["WARC-Target-URI"]
                print(json.dumps({"url": url, "body": body}, ensure_ascii=False))


if __name__ == "__main__":
    main()
