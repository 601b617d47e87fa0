"""Build a corpus folder: fetch the pinned pages with git, and rebuild their labels.

Pages that the folder already has are not fetched again.
"""

import argparse
import gzip
import json
import lzma
import shutil
import sys
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm
from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

from corpus import annotations
from corpus.folder import LABELS, hash_of, id_of, page_path, write_page, write_rows
from corpus.repository import GitError, Repository, can_stop_lazy_fetches

FILES_PER_REQUEST = 100
UNREADABLE = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    ArchiveLoadFailed,
    LookupError,
    ValueError,
)


@dataclass(frozen=True)
class PinnedPage:
    annotation: annotations.Annotation
    folder: Path

    def stored(self) -> bytes | None:
        """Return the page, if the folder has it undamaged."""
        wanted = self.annotation["sha256"]
        try:
            page = gzip.decompress(page_path(self.folder, id_of(wanted)).read_bytes())
        except UNREADABLE:
            return None
        return page if hash_of(page) == wanted else None


def group_by(key: str, pages: list[PinnedPage]) -> dict[str, list[PinnedPage]]:
    groups = defaultdict(list)
    for page in pages:
        groups[page.annotation[key]].append(page)
    return groups


def report(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def fetch_all(pages: list[PinnedPage]) -> None:
    missing = [page for page in pages if page.stored() is None]
    sources = group_by("source", missing)
    done = len(pages) - len(missing)
    with tqdm(desc="Pages", total=len(pages), initial=done, unit="page", disable=None) as progress:
        for number, (source, wanted) in enumerate(sources.items(), 1):
            report(f"[{number}/{len(sources)}] {source}: {len(wanted)} to fetch")
            try:
                with TemporaryDirectory() as clone:
                    repository = Repository(source, Path(clone))
                    for commit, pinned in group_by("commit", wanted).items():
                        for count in fetch_commit(repository, commit, pinned):
                            progress.update(count)
            except GitError as error:
                report(f"  skipped {source}: {error}")


def fetch_commit(repository: Repository, commit: str, pages: list[PinnedPage]) -> Iterator[int]:
    """Store the *pages* of one commit. For each file, yield how many pages it holds."""
    try:
        blobs = repository.list_files(commit)
    except GitError:
        # A rewritten history loses the commit, but seldom changes the files; the hashes decide.
        blobs = repository.list_files("HEAD")
        report(f"  commit {commit} cannot be had; trying the default branch")

    by_path = group_by("path", pages)
    paths = [path for path in by_path if path.encode() in blobs]
    for path in sorted(by_path.keys() - paths):
        report(f"  skipped {path}: no such file")
    for start in range(0, len(paths), FILES_PER_REQUEST):
        batch = {path: blobs[path.encode()] for path in paths[start : start + FILES_PER_REQUEST]}
        repository.fetch_blobs(batch.values())
        for path, blob in batch.items():
            store(path, repository.read(blob), by_path[path])
            yield len(by_path[path])


def store(path: str, content: bytes, pages: list[PinnedPage]) -> None:
    members = {page.annotation["member"] for page in pages if "member" in page.annotation}
    try:
        found = json_members(content, members) if members else unpack(path, content)
    except UNREADABLE as error:
        report(f"  skipped {path}: it cannot be unpacked ({type(error).__name__})")
        return
    by_hash = {hash_of(page): page for page in found}
    for page in pages:
        if (wanted := page.annotation["sha256"]) in by_hash:
            write_page(page.folder, by_hash[wanted])
        else:
            report(f"  skipped {path}: the hash of page {id_of(wanted)} does not match")


def unpack(path: str, content: bytes) -> list[bytes]:
    """Return the pages in a file. The HTTP headers in a WARC file are ignored."""
    if path.endswith(".gz"):
        content = gzip.decompress(content)
    elif path.endswith(".xz"):
        content = lzma.decompress(content)
    if path.endswith(".warc.gz"):
        records = ArchiveIterator(BytesIO(content))
        return [record.raw_stream.read() for record in records if record.rec_type == "response"]
    return [content]


def json_members(content: bytes, pointers: set[str]) -> list[bytes]:
    """Return the strings of a JSON file that *pointers* such as "/0/html" name, in UTF-8."""
    document, pages = json.loads(content), []
    for pointer in pointers:
        value = document
        for key in pointer.split("/")[1:]:
            value = value[int(key) if isinstance(value, list) else key]
        pages.append(str(value).encode())
    return pages


def write_labels(folder: Path, pages: list[PinnedPage]) -> int:
    """Label those of a set's *pages* that its folder has, and return their number."""
    labels = [
        annotations.to_label(page.annotation, content)
        for page in pages
        if (content := page.stored()) is not None
    ]
    if labels:
        write_rows(folder / LABELS, labels)
    else:
        (folder / LABELS).unlink(missing_ok=True)
    return len(labels)


def build(corpus: Path, annotations_folder: Path) -> None:
    sets = {
        name: [PinnedPage(annotation, corpus / name) for annotation in rows]
        for name, rows in annotations.read_sets(annotations_folder).items()
    }
    pages = [page for members in sets.values() for page in members]
    corpus.mkdir(parents=True, exist_ok=True)
    fetch_all(pages)

    total = 0
    for name, members in sets.items():
        count = write_labels(corpus / name, members)
        report(f"{name}: {count} of {len(members)} pages")
        total += count
    if total == 0:
        sys.exit("No page could be fetched.")
    print(f"{corpus} has {total} of {len(pages)} pages.")
    if total < len(pages):
        print("The others were skipped, as reported above. Run this again to retry them.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m corpus.fetch", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--annotations", type=Path, default=annotations.SETS, metavar="FOLDER")
    args = parser.parse_args()
    if not shutil.which("git"):
        sys.exit("git is needed to fetch the pages, and is not installed.")
    if not can_stop_lazy_fetches():
        sys.exit("This git is too old: it ignores GIT_NO_LAZY_FETCH. Please upgrade it.")
    try:
        build(args.corpus, args.annotations)
    except OSError as error:
        sys.exit(f"Cannot build the corpus: {error}")
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run this again to go on from here.")


if __name__ == "__main__":
    main()
