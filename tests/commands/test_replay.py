"""What `Archive` writes, the command reads back."""

import gzip
from datetime import datetime

import pytest
from scrapy.http import HtmlResponse
from warcio.archiveiterator import ArchiveIterator

from scrapy_newsbody.daily.archive import Archive
from tests.commands.test_newsbody import BODY, HTML, records
from tests.extraction.pages import PROSE, joined, page, paragraphs

URL = "https://news.example/2025/harbour-inquiry.html"
SERVED = {
    "Content-Type": "text/html; charset=gbk",
    "Content-Encoding": "gzip",
    "Transfer-Encoding": "chunked",
    "Content-Length": "99999",
    "Content-Language": "zh",
    "Set-Cookie": "session=secret",
    "X-Auth-Token": "secret",
}


def part(number, texts, is_last=False):
    pager = f'<div><a rel="next" href="?page={number + 1}">Next page</a></div>'
    html = page(paragraphs(texts), after="" if is_last else pager)
    return HtmlResponse(f"{URL}?page={number}" if number > 1 else URL, body=html, encoding="utf-8")


STORY = [part(1, PROSE[:3]), part(2, PROSE[3:], is_last=True)]
SINGLES = [
    HtmlResponse("https://ann:secret@news.example/gbk", body=HTML.encode("gbk"), headers=SERVED),
    HtmlResponse("https://news.example/browser", body=HTML, encoding="utf-8", headers=SERVED),
    HtmlResponse("https://news.example/bare", body=f"<meta charset=gbk>{HTML}".encode()),
]


@pytest.fixture
def archive(tmp_path):
    """An archive that is still open, as after a kill."""
    archive = Archive(tmp_path / "pages/2025")
    for response in SINGLES:
        archive.write([response], 0)
    archive.write(STORY, datetime.fromisoformat("2025-03-09T08:00+08:00").timestamp())
    yield archive
    archive.close()


def test_each_story_comes_back_once_and_whole(newsbody, archive):
    status, output, errors = newsbody("-f", "jsonl", "pages")
    *singles, story = records(output)
    assert [one["body"] for one in singles] == [BODY.strip()] * 3
    assert (story["url"], story["body"], story["next_page"]) == (URL, joined(*PROSE), None)
    assert (status, story["fetched"]) == (0, "2025-03-09T00:00:00Z")
    assert errors.endswith(": pages: 5; unreadable: 0; skipped: 1 (warcinfo: 1)\n")


def test_other_tools_read_it_and_find_no_secret(archive):
    with archive.path.open("rb") as file:
        stored = [
            (one.content_stream().read(), one.http_headers)
            for one in ArchiveIterator(file, check_digests="raise")
        ]
    for (body, headers), response in zip(stored[1:], SINGLES + STORY, strict=True):
        assert (body, headers["Content-Length"]) == (response.body, str(len(response.body)))
    assert stored[1][1]["Content-Language"] == "zh"
    assert b"secret" not in gzip.decompress(archive.path.read_bytes())


def test_a_kill_spoils_only_the_last_story(newsbody, archive):
    status, output, errors = newsbody("-f", "jsonl", stdin=archive.path.read_bytes()[:-50])
    assert [one["drop_reason"] for one in records(output)] == [None, None, None, "incomplete"]
    assert f"{URL}: the archive holds only 1 of its 2 pages" in errors
    assert status == 1


def test_a_later_page_is_no_story_when_its_first_is_damaged(newsbody, archive):
    plain = gzip.decompress(archive.path.read_bytes())
    damaged = plain.replace(f"URI: {URL}\r".encode(), b"URI: \r")
    _, output, errors = newsbody("-f", "jsonl", stdin=damaged)
    assert len(records(output)) == len(SINGLES)
    assert "page of a damaged story: 1" in errors


def test_two_crawls_share_a_folder_and_an_idle_one_leaves_no_file(archive):
    folder = archive.path.parent
    other, idle = Archive(folder), Archive(folder)
    other.write(STORY, 0)
    other.close()
    idle.close()
    assert len(list(folder.glob("*.warc.gz"))) == 2


def test_a_file_is_refused_as_the_folder(archive):
    with pytest.raises(ValueError, match=r"cannot use .* as a folder"):
        Archive(archive.path)
