"""Real crawls of sites on loopback, whose pages are drawn by scripts in Chromium."""

import json
import os
import shutil
import socket
import sqlite3
import time
from contextlib import closing
from importlib.util import find_spec
from itertools import count, pairwise
from types import SimpleNamespace

import pytest

from tests.forks import Fork
from tests.plugin import pages
from tests.projects import read_feed, scrapy
from tests.sites import Site

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not find_spec("scrapy_playwright"), reason="needs the browser extra"),
    pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH"),
]

SHELL = '<!DOCTYPE html><title>News</title><div id="app"></div>{}<script src="/app.js"></script>'
APP = """fetch("/api" + location.pathname).then(answer => answer.json()).then(page => {
  document.title = page.title;
  document.querySelector("#app").innerHTML = page.html;
});"""
# The extractor does not know this page for a shell, since it has so many links.
MENU = "".join(f'<a href="/#{n}">A part of the newspaper, number {n}</a>' for n in range(25))


def path_of(number):
    return f"/news/harbour-bridge-report-{1000 + number}"


def add_shell(site, path, html, *, title="News", extra="", host=None):
    site.add(path, SHELL.format(extra), host=host)
    site.add("/app.js", APP, headers={"Content-Type": "text/javascript"}, host=host)
    content = json.dumps({"title": title, "html": html})
    site.add(f"/api{path}", content, headers={"Content-Type": "application/json"}, host=host)


def add_story(site, number, **options):
    title, text = f"Harbour report {number}", "</p><p>".join(pages.paragraphs(number))
    html = f"<article><h1>{title}</h1><p>{text}</p></article>"
    add_shell(site, path_of(number), html, title=title, **options)


def add_feed(site, numbers, host=None):
    root = f"http://{host}" if host else site.url
    items = "".join(
        f"<item><title>Harbour report {n}</title><link>{root}{path_of(n)}</link></item>"
        for n in numbers
    )
    feed = f'<rss version="2.0"><channel><title>News</title>{items}</channel></rss>'
    site.add("/feed", feed, headers={"Content-Type": "application/rss+xml"}, host=host)
    return f"{root}/feed"


def teasers(numbers):
    headline = "The council delays the repair of the old harbour bridge, part"
    links = (f'<h2><a href="{path_of(n)}">{headline} {n}</a></h2>' for n in numbers)
    return f"<main>{''.join(links)}<p>{pages.body(99)}</p></main>"


def bodies(*numbers):
    return sorted(map(pages.body, numbers))


def paths(site):
    return [visit.path for visit in site.visits]


@pytest.fixture
def newscrawl(tmp_path):
    runs = count()

    def newscrawl(sites, *options, env=None, **settings):
        folder, name = tmp_path, next(runs)
        (folder / "sites.csv").write_text(sites)
        files = "--store", "store.db", "--report", "report.json", "-O", f"{name}.jsonl"
        _, *command = scrapy("newscrawl", "sites.csv", *files, *options, **settings)
        plain = {key: value for key, value in os.environ.items() if "proxy" not in key.lower()}
        command = ["scrapy", *command, "--loglevel=DEBUG"]
        process = Fork(command, cwd=folder, env=plain | (env or {}), log=folder / "log")
        try:
            run = SimpleNamespace(status=process.wait(60), log=(folder / "log").read_text())
        finally:
            process.kill()
        assert "Traceback" not in run.log, run.log
        run.has_launched = "Launching browser" in run.log
        if run.status in (0, 3):
            run.bodies = sorted(item["body"] for item in read_feed(folder / f"{name}.jsonl"))
            run.site = json.loads((folder / "report.json").read_text()).get("127.0.0.1")
            with closing(sqlite3.connect(folder / "store.db")) as store:
                run.record = json.loads(store.execute("SELECT record FROM sites").fetchone()[0])
        return run

    return newscrawl


def test_a_site_of_shells_is_read_remembered_and_unlearned(web, newscrawl):
    add_shell(web, "/", teasers([1, 2, 3]))
    for number in 1, 2, 3:
        add_story(web, number)
    run = newscrawl(web.url)
    assert (run.status, run.bodies, run.has_launched) == (3, [], False)
    assert "--browser" in run.site["advice"]["nothing_found"]

    web.visits.clear()
    run = newscrawl(web.url, "--browser", PLAYWRIGHT_MAX_CONTEXTS=2)
    assert (run.status, run.bodies) == (0, bodies(1, 2, 3)), run.log
    assert paths(web).count("/app.js") == paths(web).count(path_of(1)) == 1
    assert run.site["requests"] == len(web.visits)

    web.visits.clear()
    add_shell(web, "/", teasers([1, 2, 3, 4]))
    add_story(web, 4, extra=MENU)
    run = newscrawl(web.url, "--browser")
    assert (run.status, run.bodies) == (0, bodies(4)), run.log
    assert paths(web).count("/") == 1
    assert run.record["shells_in_a_row"] == 4

    web.add("/", teasers([1, 2, 3, 4, 5]))
    web.add(path_of(5), pages.story(5))
    run = newscrawl(web.url, "--browser")
    assert (run.status, run.bodies, run.has_launched) == (0, bodies(5), False)
    assert run.record["shells_in_a_row"] == 0


def test_a_listed_section_and_a_further_page_are_rendered(web, newscrawl):
    add_shell(web, "/world", teasers([1, 2, 3]))
    for number in 1, 2:
        web.add(path_of(number), pages.story(number))
    web.add(path_of(3), pages.story(3, after=f'<a href="{path_of(3)}/2">Next page</a>'))
    add_shell(web, f"{path_of(3)}/2", pages.story(4), title="Harbour news")
    run = newscrawl(f"{web.url}/world", "--browser")
    joined = f"{pages.body(3)}\n\n{pages.body(4)}"
    assert (run.status, run.bodies) == (0, sorted([*bodies(1, 2), joined])), run.log
    assert run.site["stories"]["pending"] == 0


def test_a_section_is_rendered_and_a_redirect_by_script_is_followed(web, newscrawl):
    web.add("/", '<div id="app"></div><script>location.href = "/e" + "n/"</script>')
    add_shell(web, "/en/", '<nav><a href="/en/world">World</a></nav>' + teasers([1]))
    add_shell(web, "/en/world", teasers([2, 3, 4]))
    for number in 1, 2, 3, 4:
        web.add(path_of(number), pages.story(number))
    run = newscrawl(web.url, "--browser")
    assert (run.status, run.bodies) == (0, bodies(1, 2, 3, 4)), run.log


def test_neither_a_home_page_beside_a_feed_nor_a_bot_check_launches_it(web, newscrawl):
    add_shell(web, "/", teasers([1]))
    add_feed(web, [1, 2])
    web.add(path_of(1), pages.story(1))
    check = '<title>Just a moment...</title><p>Checking your browser</p><script src="/app.js">'
    web.add(path_of(2), f"{check}</script>")
    run = newscrawl(web.url, "--browser")
    assert (run.bodies, run.has_launched) == (bodies(1), False)


def test_a_script_that_earns_a_cookie_and_reloads_opens_no_page(web, newscrawl):
    script = 'document.cookie = "a=1"; fetch("/pass").then(() => location.reload())'
    web.add(path_of(1), f"<script>{script}</script>")
    web.add("/pass", headers={"Set-Cookie": "passed=1"})
    web.add(path_of(2), f'<script>location = "/pass?answer=" + 6 * 7; {" " * 5000}</script>')
    feed = add_feed(web, [1, 2])
    run = newscrawl(feed, "--browser", PLAYWRIGHT_DEFAULT_NAVIGATION_TIMEOUT=1500)
    assert run.bodies == []
    assert sorted(paths(web)) == ["/feed", path_of(1), path_of(2), "/pass", "/robots.txt"]


@pytest.mark.parametrize(("cell", "options"), [("no", ["--browser"]), ("", [])])
def test_a_shell_stays_pending_where_the_browser_is_not_allowed(web, newscrawl, cell, options):
    for number in range(4):
        add_story(web, number)
    run = newscrawl(f"url,browser\n{add_feed(web, range(4))},{cell}", *options)
    assert (run.status, run.bodies, run.has_launched) == (3, [], False)
    assert "needs a browser" in run.site["problems"]["dropped"]
    assert "--browser" in run.site["advice"]["dropped"]


def test_a_page_reaches_nothing_that_the_crawl_may_not(web, newscrawl):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        port, stun = tcp.getsockname()[1], udp.getsockname()[1]
        other = f"http://127.0.0.1:{port}"
        extra = f"""<img src="/image.png"><video src="/film.mp4" autoplay></video>
        <style>@font-face {{font-family: f; src: url(/font.woff)}} * {{font-family: f}}</style>
        <link rel="preconnect" href="{other}"><link rel="prefetch" href="{other}/">
        <iframe src="{other}/"></iframe><iframe src="/private/frame"></iframe>
        <script src="{other}/a.js"></script><script>
        for (const url of ["{other}/", "/private/data", "/to-port", "/to-private"]) fetch(url);
        new WebSocket("ws://127.0.0.1:{port}/"); new WebSocket("/private/socket");
        navigator.serviceWorker.register("/private/worker.js");
        navigator.sendBeacon("{other}/"); window.open("{other}/");
        new Worker(URL.createObjectURL(new Blob(['new WebSocket("ws://127.0.0.1:{port}/")'])));
        const call = new RTCPeerConnection({{iceServers: [{{urls: "stun:127.0.0.1:{stun}"}}]}});
        call.createDataChannel("a"); call.setLocalDescription();
        </script>"""
        add_story(web, 1, extra=extra)
        for number, url in (2, other), (3, "/private"):
            web.add(path_of(number), f'<script>location = "{url}" + "/"</script>')
        web.add("/robots.txt", "User-agent: *\nDisallow: /private")
        web.add("/to-port", status=302, headers={"Location": other})
        web.add("/to-private", status=302, headers={"Location": "/private/data"})
        run = newscrawl(add_feed(web, [1, 2, 3]), "--browser")
        tcp.setblocking(False)
        udp.setblocking(False)
        with pytest.raises(BlockingIOError):
            tcp.accept()
        with pytest.raises(BlockingIOError):
            udp.recv(100)
    assert run.bodies == bodies(1)
    allowed = {"/robots.txt", "/feed", "/app.js", f"/api{path_of(1)}", "/to-port", "/to-private"}
    assert web.visited() == allowed | set(map(path_of, [1, 2, 3]))


def test_the_proxy_the_agent_the_delay_and_the_private_headers_hold(web, newscrawl):
    class Timed(list):
        def append(self, request):
            super().append((*request, time.monotonic()))

    web.requests, host = Timed(), "news.example"
    with Site() as private:
        urls = ["http://cdn.example/a", "/away", f"{private.url}/", "http://intranet.example/a"]
        add_story(web, 1, extra=f"<script>{urls}.map(url => fetch(url))</script>", host=host)
        web.pages[f"http://{host}{path_of(1)}"][1]["Set-Cookie"] = "session=7; Path=/"
        web.add("/away", status=302, headers={"Location": "http://cdn.example/b"}, host=host)
        row = f'{add_feed(web, [1], host)};yes;0.3;key=secret1;{{"X-Key": "secret2"}}'
        sites = f"url;browser;delay;cookies;headers\n{row}\nhttp://intranet.example/feed;;;;"
        run = newscrawl(sites, env={"http_proxy": web.url}, USER_AGENT="our-crawler")
        assert not private.visits
    assert run.bodies == bodies(1), run.log
    assert "secret" not in run.log
    sent = {url: headers for url, headers, _ in web.requests}
    assert {"http://cdn.example/a", "http://cdn.example/b"} <= sent.keys()
    assert not sent.keys() & set(urls[2:])
    assert sent[f"http://{host}/api{path_of(1)}"]["Cookie"] == "key=secret1; session=7"
    for url, headers in sent.items():
        assert headers["User-Agent"] == "our-crawler"
        assert str(headers).count("secret") == (2 if host in url else 0)
    times = [moment for url, _, moment in web.requests if host in url]
    assert min(later - earlier for earlier, later in pairwise(times)) > 0.2


def test_late_text_is_awaited_and_a_script_that_hangs_costs_one_page(web, newscrawl):
    add_story(web, 1)
    add_story(web, 2, extra="<script>alert(1); setTimeout(() => { for (;;); })</script>")
    web.serve("/app.js", f"setTimeout(() => {{ {APP} }}, 1200)", "text/javascript")
    feed = add_feed(web, [1, 2])
    run = newscrawl(feed, "--browser", PLAYWRIGHT_DEFAULT_NAVIGATION_TIMEOUT=3500)
    assert run.bodies == bodies(1)
    assert f"The browser failed on {web.url}{path_of(2)}" in run.log
    assert run.site["stories"]["pending"] == 1


def test_a_missing_chromium_is_named_before_any_request(web, newscrawl, tmp_path):
    empty = {"PATH": str(tmp_path), "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path)}
    run = newscrawl(web.url, "--browser", env=empty)
    assert (run.status, web.visits) == (1, [])
    assert "playwright install chromium" in run.log
