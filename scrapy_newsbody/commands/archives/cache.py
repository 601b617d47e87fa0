"""Read a folder of Scrapy's HTTP cache. Its pickles could run code, so they are never opened."""

from ast import literal_eval
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from scrapy.http import Response
from w3lib.http import headers_raw_to_dict

from scrapy_newsbody.commands.archives.stored import LONGEST_HEAD, stored_page
from scrapy_newsbody.commands.inputs import CACHE_SHARD, InputError, reason
from scrapy_newsbody.commands.pages import Entry, Note
from scrapy_newsbody.commands.streams import DamageError, open_stream


def read_cache(
    folder: str, max_size_for: Callable[[str], int], on_progress: Callable[[float], None]
) -> Iterator[Entry]:
    """Yield an entry for each response in one spider's folder of the cache."""
    shards = sorted(Path(folder).glob(CACHE_SHARD))
    for number, shard in enumerate(shards):
        on_progress(number / len(shards))
        for entry in sorted(filter(Path.is_dir, shard.iterdir())):
            try:
                yield _read_entry(folder, entry, max_size_for)
            except (InputError, DamageError, OSError) as error:
                yield Note(str(entry), reason(error))


def _read_entry(folder: str, entry: Path, max_size_for: Callable[[str], int]) -> Entry:
    with (entry / "meta").open("rb") as file:
        is_gzipped = file.read(1) != b"{"  # HTTPCACHE_GZIP compresses every file.

    def read(name: str, size: int) -> bytes:
        with (entry / name).open("rb") as file:
            return open_stream(file).read(size) if is_gzipped else file.read(size)

    meta_text = read("meta", LONGEST_HEAD)
    headers = headers_raw_to_dict(read("response_headers", LONGEST_HEAD))
    try:
        meta = literal_eval(meta_text.decode())
        stored = Response(meta["response_url"], status=meta["status"], headers=headers)
        fetched = datetime.fromtimestamp(meta["timestamp"], UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    except Exception as error:  # A damaged literal can fail in a dozen ways.
        raise InputError("its meta file is damaged") from error
    max_size = max_size_for(stored.url)
    stored = stored.replace(body=read("response_body", max_size + 1))
    return stored_page(folder, stored, fetched, max_size)
