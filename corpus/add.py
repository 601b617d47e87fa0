"""Add pages of one site to a corpus folder, labelled by a selector."""

import argparse
import re
import sys
from http.client import HTTPException
from pathlib import Path
from urllib.request import Request, urlopen

from w3lib.url import safe_url_string

from corpus import annotations
from corpus.annotations import Label
from corpus.folder import LABELS, read_labels, write_page, write_rows
from scrapy_newsbody import Options, extract
from scrapy_newsbody.exceptions import LimitExceeded

TIMEOUT = 60


def site_name(text: str) -> str:
    if not re.fullmatch(r"\w[\w.-]*", text):
        raise argparse.ArgumentTypeError(f"expected a name such as news.example, not {text!r}")
    if (annotations.SETS / f"{text}{annotations.SUFFIX}").exists():
        raise argparse.ArgumentTypeError(f"{text} is a public set, which `make corpus` rewrites")
    return text


def load(name: str) -> tuple[bytes, Label]:
    """Return the page at a URL or in a file, and what its label says of where it came from."""
    if not name.startswith(("http://", "https://")):
        return Path(name).read_bytes(), {"url": ""}
    request = Request(safe_url_string(name), headers={"User-Agent": "scrapy-newsbody"})
    with urlopen(request, timeout=TIMEOUT) as response:
        origin = {"url": response.url, "encoding": response.headers.get_content_charset()}
        return response.read(), origin


def selected_body(page: bytes, encoding: str | None, options: Options) -> list[str]:
    content_type = f"text/html; charset={encoding}" if encoding else None
    article = extract(page, options=options, content_type=content_type)
    if article.selector_missed or not article.body:
        raise ValueError("the selector matches no text")
    return [line for line in article.body.splitlines() if line]


def add(folder: Path, names: list[str], options: Options) -> int:
    """Add the pages to the set in *folder*, and return how many of them were skipped."""
    known = read_labels(folder) if (folder / LABELS).exists() else []
    labels = {label["url"] or label["id"]: label for label in known}
    skipped = 0
    for name in names:
        try:
            page, origin = load(name)
            body = selected_body(page, origin.get("encoding"), options)
        except (OSError, HTTPException, ValueError, LimitExceeded) as error:
            print(f"skipped {name}: {error}", file=sys.stderr)
            skipped += 1
            continue
        label = {"id": write_page(folder, page), "site": folder.name, "article": True, "body": body}
        label |= origin
        labels[label["url"] or label["id"]] = label
        write_rows(folder / LABELS, labels.values())
        print(f"added {name}: {len(body)} paragraphs, {body[0][:40]!r} to {body[-1][-40:]!r}")
    return skipped


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m corpus.add", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("site", type=site_name, help="the site's name, which its set takes too")
    parser.add_argument("pages", nargs="+", metavar="URL_OR_FILE")
    parser.add_argument("--selector", required=True, help="CSS or XPath for the body")
    parser.add_argument(
        "--exclude", action="append", default=[], metavar="SELECTOR", help="may be repeated"
    )
    args = parser.parse_intermixed_args()
    try:
        options = Options(content_selector=args.selector, exclude_selectors=args.exclude)
    except ValueError as error:
        parser.error(str(error))
    if add(args.corpus / args.site, args.pages, options):
        sys.exit(1)


if __name__ == "__main__":
    main()
