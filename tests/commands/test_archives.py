import gzip
import json
import os
import pickle
import random
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from benchmarks.warc_records import FETCHED, request, response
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


def test_without_the_extra_the_message_names_it(newsbody, tmp_path):
    (tmp_path / "warcio.py").write_text("raise ImportError('no warcio')")
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    status, output, errors = newsbody(stdin=archive(URLS[:1]), env={"PYTHONPATH": path})
    assert (status, output) == (1, "")
    assert "scrapy-newsbody[warc]" in errors


@posix
def test_progress_within_a_file(newsbody, tmp_path):
    padding = f"<!-- {random.Random(0).randbytes(50_000).hex()} -->".encode()
    (tmp_path / "a.warc").write_bytes(b"".join(response(url, PAGE + padding) for url in URLS[:2]))
    env = {"TQDM_MININTERVAL": "0"}
    shown = on_terminal(newsbody, "stderr", "a.warc", "a.warc", env=env).decode()
    assert re.search(r"Extracting:  2\d%[^\r]*pages: 1", shown)


class Trap:
    def __reduce__(self):
        return Path("sprung").touch, ()


@pytest.mark.parametrize("is_gzipped", [False, True])
def test_a_cache_that_scrapy_wrote(newsbody, site, tmp_path, is_gzipped):
    site.serve("/a", HTML.encode("gbk"), "text/html; charset=gbk")
    site.add("/b", PAGE)
    site.serve("/c.pdf", b"%PDF", "application/pdf")
    settings = {"ENABLED": True, "GZIP": is_gzipped, "DIR": tmp_path / "cache"}
    args = [f"-sHTTPCACHE_{name}={value}" for name, value in settings.items()]
    newsbody(*args, *(site.url + path for path in ("/a", "/b", "/c.pdf", "/gone")))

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
