import gzip
import json
import pickle
import random
import re
import shutil
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

from benchmarks.warc_records import FETCHED, request, response
from scrapy_newsbody.daily.archive import Archive
from tests.commands.test_newsbody import BODY, HTML, PAGE, on_terminal, posix, records

URLS = [f"https://news.example/{number}" for number in range(40)]
GBK = "Content-Type: text/html; charset=gbk"


def archive(urls):
    pairs = ((request(url), response(url, HTML.encode("gbk"), GBK)) for url in urls)
    return b"".join(gzip.compress(one) for pair in pairs for one in pair)


def test_each_page_has_its_own_url_charset_date_and_rules(newsbody, tmp_path):
    (tmp_path / "a.warc.gz").write_bytes(archive([URLS[0], "https://other.example/"]))
    rules = json.dumps({"other.example": {"exclude_selectors": [".first"]}})
    status, output, errors = newsbody("-f", "jsonl", "-s", f"NEWSBODY_SITES={rules}", ".")
    first, second = records(output)
    assert (first["source"], first["url"], first["fetched"]) == ("a.warc.gz", URLS[0], FETCHED)
    assert [first["body"], second["body"]] == [BODY.strip(), BODY.split()[1]]
    assert errors == "newsbody: a.warc.gz: pages: 2; unreadable: 0; skipped: 2 (request: 2)\n"
    assert status == 0


def test_an_archive_on_standard_input_as_text(newsbody):
    output = newsbody(stdin=archive(URLS[:2]))[1]
    assert output == f"==> {URLS[0]} <==\n{BODY}\n==> {URLS[1]} <==\n{BODY}"


def test_jobs_give_the_same_output_around_damage(newsbody, tmp_path):
    deep = gzip.compress(response("https://news.example/deep", b"<div>" * 3000))
    faults = deep + gzip.compress(response("https://[news.example/", PAGE))
    (tmp_path / "a.warc.gz").write_bytes(archive(URLS[:20]) + faults + archive(URLS[20:])[:-50])
    (tmp_path / "b.html").write_bytes(PAGE)
    status, output, errors = alone = newsbody("-f", "jsonl", ".")
    assert [record["url"] for record in records(output)] == [*URLS[:-1], None]
    assert "https://news.example/deep: the page is nested deeper" in errors
    assert f"a.warc.gz: record 82 ({URLS[-1]}): the file is cut short" in errors
    assert "record 42 (https://[news.example/): its URL is not valid" in errors
    assert status == 1
    assert newsbody("-f", "jsonl", "--jobs", "2", ".") == alone


def test_without_the_extra_the_message_names_it(newsbody, monkeypatch, tmp_path):
    for name in "archives.warc", "archives.records":
        monkeypatch.delitem(sys.modules, f"scrapy_newsbody.commands.{name}", raising=False)
    for name in "exceptions", "statusandheaders", "warcwriter":
        monkeypatch.setitem(sys.modules, f"warcio.{name}", None)
    status, output, errors = newsbody(stdin=archive(URLS[:1]))
    assert (status, output) == (1, "")
    assert "scrapy-newsbody[warc]" in errors
    with pytest.raises(ValueError, match=r"scrapy-newsbody\[warc\]"):
        Archive(tmp_path)


def test_a_cut_page_is_no_article(newsbody):
    stored = response(URLS[0], PAGE, GBK.replace("gbk", "utf-8"), "Content-Length: 9000")
    status, output, errors = newsbody("-f", "jsonl", "--keywords", "台风", stdin=stored)
    [found] = records(output)
    assert (found["is_article"], found["drop_reason"]) == (False, "incomplete")
    assert (status, found["body"]) == (0, BODY.strip())
    assert errors.splitlines() == [
        f"newsbody: {URLS[0]}: the archive holds only the start of it",
        "newsbody: standard input: pages: 1; unreadable: 0; skipped: 0; incomplete stories: 1",
    ]
    assert newsbody(stdin=stored) == (3, "", errors)


def dated(day):
    return f'<meta property="article:published_time" content="{day}">{HTML}'.encode()


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_filters_count_what_they_leave_out(newsbody, tmp_path, jobs):
    pages = {
        "https://news.example/first": dated("2024-03-01"),
        "https://city.news.example/last": dated("2024-03-31T23:30:00+08:00"),
        "https://news.example/undated": PAGE,
        "https://news.example/early": dated("2024-02-29"),
        "https://news.example/late": dated("2024-04-01"),
        "https://news.example/other": PAGE.replace("海堤".encode(), "大桥".encode()),
        "https://fakenews.example/": PAGE,
    }
    (tmp_path / "a.warc").write_bytes(b"".join(response(*one) for one in pages.items()))
    (tmp_path / "b.html").write_bytes(b'<link rel=canonical href="https://b.example/12345">' + PAGE)
    args = "--since 2024-03-01 --until 2024-03-31 --keywords 台风，海堤 --domains News.example"
    status, output, errors = newsbody(*args.split(), "-j", jobs, ".")
    assert (status, re.findall("==> (.*) <==", output)) == (0, list(pages)[:3])
    assert errors.endswith(
        "filtered out: 5 (other domain: 2, too early: 1, too late: 1, no keyword: 1)\n"
    )


@posix
def test_progress_within_a_file(process, tmp_path):
    padding = f"<!-- {random.Random(0).randbytes(50_000).hex()} -->".encode()
    (tmp_path / "a.warc").write_bytes(b"".join(response(url, PAGE + padding) for url in URLS[:2]))
    env = {"TQDM_MININTERVAL": "0"}
    shown = on_terminal(process, "stderr", "a.warc", "a.warc", env=env).decode()
    assert re.search(r"Extracting:  2\d%[^\r]*pages: 1", shown)


class Trap:
    def __reduce__(self):
        return Path("sprung").touch, ()


@pytest.mark.parametrize("is_gzipped", [False, True])
def test_a_cache_that_scrapy_wrote(newsbody, process, site, tmp_path, is_gzipped):
    site.serve("/a", HTML.encode("gbk"), "text/html; charset=gbk")
    site.add("/b", PAGE)
    site.serve("/c.pdf", b"%PDF", "application/pdf")
    settings = {"ENABLED": True, "GZIP": is_gzipped, "DIR": tmp_path / "cache"}
    args = [f"-sHTTPCACHE_{name}={value}" for name, value in settings.items()]
    process(*args, *(site.url + path for path in ("/a", "/b", "/c.pdf", "/gone")))

    entries = list(tmp_path.glob("cache/*/*/*"))
    for entry in entries:
        for name in "pickled_meta", "response_data":
            (entry / name).write_bytes(pickle.dumps(Trap()))
    damaged = entries[0].with_name("damaged")
    damaged.mkdir()
    (damaged / "meta").write_text("{'status': open('sprung', 'w')}")
    (damaged / "response_headers").touch()

    status, output, errors = newsbody("-f", "jsonl", "cache")
    found = {record["url"]: record["body"] for record in records(output)}
    assert found == {f"{site.url}/a": BODY.strip(), f"{site.url}/b": BODY.strip()}
    age = datetime.now(UTC) - datetime.fromisoformat(records(output)[0]["fetched"])
    assert 0 <= age.total_seconds() < 600
    assert "damaged: its meta file is damaged" in errors
    assert "pages: 2; unreadable: 1; skipped: 2" in errors
    assert (status, (tmp_path / "sprung").exists()) == (1, False)

    shutil.rmtree(damaged)
    unpack, pack = (gzip.decompress, gzip.compress) if is_gzipped else (bytes, bytes)
    for path in tmp_path.glob("cache/*/*/*/response_body"):
        path.write_bytes(pack(unpack(path.read_bytes())[:-20]))
    status, output, errors = newsbody("cache")
    assert (status, output, errors.count("holds only the start of it")) == (3, "", 2)
