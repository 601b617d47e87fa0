import csv
import gzip
import io
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from html import escape

import pytest

from scrapy_newsbody import Article
from tests.commands.conftest import COMMAND
from tests.extraction.pages import PROSE, joined, page, paragraphs
from tests.plugin.harness import PATIENCE, wait_until
from tests.render.pages import PARSER, parse

FIRST = "港口调查听证会周一开幕，市议会表示，海堤的维修工作将比原计划耗时更长。"
SECOND = "已经等待了两个冬天的老城区居民将及时得到通知，有关部门也会继续听取各方意见。"
BODY = f"{FIRST}\n\n{SECOND}\n"
HTML = f"""<title>港口调查开幕</title><body><article><h1>港口调查开幕</h1>
<p class="first">{FIRST}</p>
<p>{SECOND.replace("通知", '<a href="/notice">通知</a>')}</p></article>"""
PAGE = HTML.encode()

posix = pytest.mark.skipif(os.name != "posix", reason="needs terminals and signals")


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_standard_input_as_markdown(newsbody):
    status, output, _ = newsbody("-f", "markdown", "--url", "https://a.example/b", stdin=PAGE)
    assert (status, output) == (0, BODY.replace("通知", "[通知](https://a.example/notice)"))


def test_an_encoding_that_no_browser_has(newsbody):
    text = "Müller said on Monday that the café on the quay, which was flooded, would stay shut."
    saved = f"<meta charset=utf-8><p>{text}".encode("cp850")
    args = "--encoding", "cp850", "-s", "NEWSBODY_CONTENT_SELECTOR=p"
    assert newsbody(*args, stdin=saved) == (0, f"{text}\n", "")


def test_a_page_that_declares_the_wrong_encoding_gets_a_warning(newsbody):
    saved = f"<meta charset=utf-8>{HTML}".encode("gbk")
    assert "not in the encoding that it declares" in newsbody(stdin=saved)[2]
    assert newsbody("--encoding", "gbk", stdin=saved) == (0, BODY, "")


def test_a_batch_goes_on_past_bad_files(newsbody, tmp_path):
    (tmp_path / "pages/old").mkdir(parents=True)
    (tmp_path / "nothing").mkdir()
    for name, content in {
        "a.HTM": PAGE,
        "b.html": b"",
        "c.html.gz": b"broken",
        "d.html": b"<div>" * 3000,
        "notes.txt": PAGE,
        "old/e.html.gz": gzip.compress(PAGE),
    }.items():
        (tmp_path / "pages" / name).write_bytes(content)
    status, output, errors = newsbody("lost\x1b.html", "www.a.example", "nothing", "pages")
    assert status == 1
    assert output == f"==> pages/a.HTM <==\n{BODY}\n==> pages/old/e.html.gz <==\n{BODY}"
    causes = [
        "lost\\u001b.html: No such file",
        "www.a.example: No such file or directory (a URL must start with https://",
        "nothing: no .html or .warc files",
        "b.html: it is empty",
        "c.html.gz: not an HTML page",
        "d.html: the page is nested deeper",
    ]
    for line, cause in zip(errors.splitlines(), causes, strict=True):
        assert cause in line


def test_json_lines(newsbody):
    [record] = records(newsbody("-f", "jsonl", stdin=PAGE)[1])
    assert (record["source"], record["url"], record["is_article"]) == ("standard input", None, True)
    assert (record["title"], record["body"]) == ("港口调查开幕", BODY.strip())
    assert record["body_xpath"] == "/html/body/article"


def test_csv_keeps_text_as_text(newsbody, tmp_path):
    for name in "a.html", "b.html":
        (tmp_path / name).write_text(HTML.replace("港口调查", "=港口调查"), encoding="utf-8")
    output = newsbody("-f", "csv", ".")[1]
    assert (output[0], output.count("\ufeff")) == ("\ufeff", 1)
    rows = list(csv.DictReader(io.StringIO(output[1:])))
    assert [(row["source"], row["title"], row["body"]) for row in rows] == [
        (name, "'=港口调查开幕", f"'={BODY.strip()}") for name in ("a.html", "b.html")
    ]


def test_a_page_with_no_article(newsbody):
    status, output, errors = newsbody("-s", "NEWSBODY_MIN_CLUSTER_SIZE=5000", stdin=PAGE)
    assert (status, output) == (3, "")
    assert "no article: too_short: its size" in errors
    assert "is below NEWSBODY_MIN_CLUSTER_SIZE (5,000)" in errors
    status, output, _ = newsbody("-f", "jsonl", stdin=b"<p>Not found</p>")
    assert (status, records(output)[0]["is_article"]) == (0, False)


def test_a_page_over_the_limit(newsbody):
    status, _, errors = newsbody("-s", "NEWSBODY_MAX_PAGE_SIZE=100", stdin=PAGE)
    assert status == 1
    assert "larger than NEWSBODY_MAX_PAGE_SIZE (100 bytes)" in errors


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--colour"], "unrecognized option: --colour"),
        (["--encoding", "klingon"], "not a known encoding"),
        (["--encoding", "base64"], "not a known encoding"),
        (["-s", "NEWSBODY_MODEL=a.html"], "NEWSBODY_MODEL"),
        (["--since", "March"], "since must be a date"),
        (["--since", "1d", "--until", "2d"], "is before since"),
        (["--keywords", ","], "keywords must be"),
        (["--domains", "https://a.example/"], "--domains: expected a domain"),
        (["--front-matter"], "needs --format markdown"),
        (["--jobs", "0"], "not an integer of 1 or more"),
        (["-s", "NEWSBODY_REFINER=best"], "NEWSBODY_REFINER"),
        (["--explain", "r.html", "a.html", "a.html"], "takes one page"),
        (["--explain", "a.html", "a.html"], "would overwrite"),
        (["--explain", "https://a.example/"], "name the file to write first"),
    ],
)
def test_usage_errors(newsbody, tmp_path, args, cause):
    (tmp_path / "a.html").write_bytes(PAGE)
    status, output, errors = newsbody(*args)
    assert (status, output) == (2, "")
    assert cause in errors


@pytest.mark.parametrize("setting", ["FORCE_CRAWLER_PROCESS=0", "FORCE_CRAWLER_PROCESS=1"])
def test_urls_in_order_with_the_cause_of_each_failure(process, site, setting):
    site.serve("/a", HTML.encode("gbk"), "text/html; charset=gbk")
    site.add("/b", PAGE)
    site.serve("/c.pdf", b"%PDF", "application/pdf")
    urls = [site.url + path for path in ("/b", "/gone", "/c.pdf", "/a")]
    env = {"PYTHONWARNINGS": "ignore:The FORCE_CRAWLER_PROCESS setting is deprecated"}
    args = "-f", "jsonl", "-s", setting, "http://[broken", *urls
    status, output, errors = process(*args, env=env)
    assert status == 1
    assert [(record["url"], record["body"]) for record in records(output)] == [
        (url, BODY.strip()) for url in (urls[0], urls[3])
    ]
    causes = ["not a valid URL", "answered 404 Not Found", "its type is application/pdf"]
    for line, cause in zip(errors.splitlines(), causes, strict=True):
        assert cause in line


def test_a_urls_further_pages_are_joined(process, site):
    def serve(path, texts, next_path):
        pager = f'<div><a rel="next" href="{next_path}">Next page</a></div>' if next_path else ""
        site.add(path, page(paragraphs(texts), after=pager).encode())

    serve("/whole.html", PROSE[:3], "/whole.html?page=2")
    serve("/whole.html?page=2", PROSE[3:], None)
    serve("/cut.html", PROSE[:3], "/cut.html?page=2")
    whole, cut = f"{site.url}/whole.html", f"{site.url}/cut.html"
    status, output, errors = process("-f", "jsonl", whole, cut)
    assert [(record["body"], record["next_page"]) for record in records(output)] == [
        (joined(*PROSE), None),
        (joined(*PROSE[:3]), f"{cut}?page=2"),
    ]
    cause = "the server answered 404 Not Found"
    assert (status, errors) == (0, f"newsbody: {cut}: {cut}?page=2 was not joined: {cause}\n")
    assert process("-s", "NEWSBODY_MAX_PAGES=1", whole)[1] == joined(*PROSE[:3]) + "\n"


def test_a_file_of_urls(process, site, tmp_path):
    site.add("/a", PAGE)
    site.add("/b,1.html", PAGE)
    site.add("/part", PAGE, status=206, headers={"Content-Range": "bytes 0-9/5000"})
    site.add("/cut", gzip.compress(PAGE)[:-20], headers={"Content-Encoding": "gzip"})
    a, b, part, cut = (site.url + path for path in ("/a", "/b,1.html", "/part", "/cut"))
    other = a.replace("127.0.0.1", "localhost")
    lines = [
        "# Monday",
        f" {a}  # the inquiry",
        "",
        f'"{b}",,',
        a,
        "file:///a.html",
        other,
        part,
        cut,
    ]
    (tmp_path / "urls.txt").write_text("\r\n".join(lines), encoding="utf-16")
    status, output, errors = process("--urls", "urls.txt", "--domains", "127.0.0.1")
    assert (status, output) == (1, f"==> {a} <==\n{BODY}\n==> {b} <==\n{BODY}")
    assert errors.splitlines() == [
        "newsbody: urls.txt: line 6 is not one http(s) URL: 'file:///a.html'",
        f"newsbody: {part}: the server sent only the start of it",
        f"newsbody: {cut}: the server sent only the start of it",
        "newsbody: filtered out: 1 (other domain: 1)",
    ]
    assert len(site.visits) == 4


def test_a_list_of_urls_is_not_fetched_unasked(newsbody):
    status, _, errors = newsbody(stdin=b"https://news.example/a\n")
    assert status == 1
    assert "use --urls FILE" in errors


TITLES = ['A: "b" # c', "--- yes", "<img src=x> ![a](b) [c]: d", "港口\ufffe 😀 \\n"]


@pytest.mark.parametrize("title", TITLES)
def test_front_matter_keeps_text_as_text(newsbody, title):
    yaml = pytest.importorskip("yaml", reason="PyYAML is not installed")
    saved = HTML.replace("港口调查开幕", escape(title)).encode()
    args = "-f", "markdown", "--url", "https://a.example/b", "-s", "NEWSBODY_TITLE_SELECTOR=h1"
    output = newsbody(*args, "--front-matter", stdin=saved)[1]
    nothing, front, body = f"\n{output}".split("\n---\n")
    assert (nothing, body) == ("", "\n" + newsbody(*args, stdin=saved)[1])
    [record] = records(newsbody(*args, "-f", "jsonl", stdin=saved)[1])
    assert yaml.safe_load(front) == {
        key: record[key] for key in ("source", "url", "title", "language")
    }
    assert not parse(PARSER.render(f"---\n{front}\n---")).xpath("//img | //a")


def test_front_matter_has_the_chosen_fields(newsbody):
    fields = 'NEWSBODY_FIELDS={"body": "body", "title": "the: headline"}'
    output = newsbody("-f", "markdown", "--front-matter", "-s", fields, stdin=PAGE)[1]
    assert output.startswith(
        '---\nsource: "standard input"\n"the: headline": "港口调查开幕"\n---\n'
    )


PROJECT = """
from pathlib import Path

class Store:
    def __init__(self):
        Path("touched").touch()

class StoreAddon:
    def update_settings(self, settings):
        settings["ITEM_PIPELINES"][Store] = 900

ADDONS = {"scrapy_newsbody.Addon": 500, StoreAddon: 600}
FEEDS = {"feed.jsonl": {"format": "jsonlines"}}
JOBDIR = "job"
LOG_FILE = "crawl.log"
NEWSBODY_HEALTH_REPORT = "health.json"
USER_AGENT = "harbour-bot"
ROBOTSTXT_OBEY = True
NEWSBODY_STORE = "store.db"
NEWSBODY_ARCHIVE = "pages"
NEWSBODY_FIELDS = {"body": "text", "duplicate_of": "first"}
NEWSBODY_SITES = {"127.0.0.1": {"exclude_selectors": [".first"]}}
"""


def test_a_project_lends_its_settings_and_keeps_its_files(process, project, site, tmp_path):
    project(PROJECT)
    site.serve("/robots.txt", "User-agent: *\nDisallow: /private", "text/plain")
    site.add("/a", PAGE)
    site.add("/private", PAGE)
    url = f"{site.url}/a"
    status, output, errors = process("-f", "jsonl", url, f"{site.url}/private")
    assert records(output) == [{"source": url, "url": url, "is_article": True, "text": SECOND}]
    assert (status, errors) == (1, f"newsbody: {site.url}/private: Forbidden by robots.txt\n")
    assert set(site.visits) == {("/robots.txt", "harbour-bot"), ("/a", "harbour-bot")}
    assert {path.name for path in tmp_path.iterdir()} <= {"scrapy.cfg", "project.py", "__pycache__"}


@pytest.mark.parametrize("setting", ["FORCE_CRAWLER_PROCESS=0", "FORCE_CRAWLER_PROCESS=1"])
def test_a_crawl_that_cannot_start_says_why(process, project, site, setting):
    project('DOWNLOADER_MIDDLEWARES = {"lost_module.Proxy": 1}')
    status, _, errors = process("-s", setting, site.url)
    assert status == 1
    assert "No module named 'lost_module'" in errors


class Shouting:
    def extract(self, page, url, options):
        return Article("a\x1b[2J\x9bb", "/html", 99, True)


def test_a_users_extractor_is_used_and_cannot_drive_the_terminal(newsbody):
    setting = "-s", f"NEWSBODY_EXTRACTOR={__name__}.Shouting"
    assert newsbody(*setting, stdin=PAGE) == (0, "a\\u001b[2J\\u009bb\n", "")
    output = newsbody(*setting, "-f", "jsonl", stdin=PAGE)[1]
    assert output.strip().isprintable()
    assert records(output)[0]["body"] == "a\x1b[2J\x9bb"


def test_a_pipe_gets_a_files_text_as_utf8_in_any_locale(process, tmp_path):
    (tmp_path / "新闻.html").write_bytes(PAGE)
    assert process("新闻.html", env={"PYTHONIOENCODING": "ascii"}) == (0, BODY, "")


def on_terminal(process, stream, *args, **kwargs):
    import termios

    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    status, *_ = process(*args, **{stream: terminal}, **kwargs)
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(screen, 4096):
            shown += chunk
    os.close(screen)
    assert status == 0
    return shown


@posix
def test_a_terminal_gets_what_it_can_show(process):
    shown = on_terminal(process, "stdout", stdin=PAGE, env={"PYTHONIOENCODING": "gbk"})
    assert shown.decode("gbk").split() == BODY.split()
    latin = {"PYTHONIOENCODING": "latin-1"}
    shown = on_terminal(process, "stdout", "-f", "jsonl", stdin=PAGE, env=latin)
    assert json.loads(shown)["body"] == BODY.strip()


@posix
def test_a_batch_shows_its_progress_on_a_terminal(process, tmp_path):
    (tmp_path / "a.html").write_bytes(PAGE)
    assert b"Extracting:   0%" in on_terminal(process, "stderr", "a.html", "a.html")


@posix
def test_a_closed_pipe_ends_it_quietly(process):
    reader, writer = os.pipe()
    os.close(reader)
    assert process(stdin=PAGE, stdout=writer) == (141, "", "")
    os.close(writer)


@posix
def test_a_closed_standard_error_loses_only_the_notes(tmp_path):
    (tmp_path / "a.html").write_bytes(PAGE)
    command = ["sh", "-c", '"$@" 2>&-', "sh", *COMMAND, "--jobs", "2", "lost.html", "a.html"]
    done = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, timeout=PATIENCE)
    assert (done.returncode, done.stdout.decode()) == (1, f"==> a.html <==\n{BODY}")


@posix
def test_ctrl_c_while_fetching(site, tmp_path):
    site.held.add("/a")
    command = [*COMMAND, "-L", "INFO", f"{site.url}/a"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: site.visits)
        process.send_signal(signal.SIGINT)
        next(line for line in process.stderr if "Closing spider (shutdown)" in line)
        site.release.set()
        assert "Traceback" not in process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == 130


def test_listing_the_command_imports_no_extractor():
    code = "import sys, scrapy_newsbody.commands.newsbody; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numpy", "tqdm", "nh3", "scrapy_newsbody.stages"}.isdisjoint(modules)
