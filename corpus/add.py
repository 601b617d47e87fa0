"""Add pages of one site to a corpus folder, labelled by a selector."""

import argparse
import re
import sys
from pathlib import Path
from typing import Any

from scrapy.crawler import CrawlerProcess
from scrapy.http import Response
from scrapy.utils.project import get_project_settings

from corpus import annotations
from corpus.folder import LABELS, read_labels, write_page, write_rows
from scrapy_newsbody import Options, extract
from scrapy_newsbody.commands.fetch import fetch
from scrapy_newsbody.exceptions import LimitExceeded


def site_name(text: str) -> str:
    if not re.fullmatch(r"\w[\w.-]*", text):
        raise argparse.ArgumentTypeError(f"expected a name such as news.example, not {text!r}")
    if (annotations.SETS / f"{text}{annotations.SUFFIX}").exists():
        raise argparse.ArgumentTypeError(f"{text} is a public set, which `make corpus` rewrites")
    return text


def download(urls: list[str]) -> dict[str, Response | str]:
    """Return the page at each URL, or why there is none."""
    if not urls:
        return {}
    settings = get_project_settings()
    settings.set("LOG_LEVEL", "ERROR")
    return fetch(CrawlerProcess(settings), urls, lambda: None)


def labelled(name: str, answer: Any, options: Options) -> tuple[bytes, dict[str, Any]]:
    """Return a page and its label. *answer* is from `download`, or None for a saved file."""
    if isinstance(answer, str):
        raise ValueError(answer)
    if answer is None:
        page, label = Path(name).read_bytes(), {"url": ""}
    else:
        page, label = answer.body, {"url": answer.url, "encoding": answer.encoding}
    article = extract(answer or page, options=options)
    if article.selector_missed:
        raise ValueError("the selector matches no text")
    return page, label | {"article": True, "body": list(filter(None, article.body.splitlines()))}


def add(folder: Path, names: list[str], options: Options) -> int:
    """Add the pages to the set in *folder*, and return how many of them were skipped."""
    known = read_labels(folder) if (folder / LABELS).exists() else []
    labels = {label["url"] or label["id"]: label for label in known}
    answers = download([name for name in names if name.startswith(("http://", "https://"))])
    skipped = 0
    for name in names:
        try:
            page, label = labelled(name, answers.get(name), options)
        except (OSError, ValueError, LimitExceeded) as error:
            print(f"skipped {name}: {error}", file=sys.stderr)
            skipped += 1
            continue
        label = {"id": write_page(folder, page), "site": folder.name, **label}
        labels[label["url"] or label["id"]] = label
        write_rows(folder / LABELS, labels.values())
        body = label["body"]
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
