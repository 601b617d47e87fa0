import pytest

from corpus import score
from corpus.pages import response_of
from tests.sites import Site

BODY = ["夜班渡轮将于春季恢复航行，市政府周一宣布。", "票价不变。"]
SELECTORS = "--selector", "div.story", "--exclude", ".plug"


def page(note=""):
    story = f"<p>{BODY[0]}</p><p class=plug>下载客户端</p><p>{BODY[1]}</p>"
    return f"<html><body><p>{note}</p><div class=story>{story}</div></body></html>"


def test_fetched_and_saved_pages_become_a_set(tmp_path, run):
    corpus, saved = tmp_path / "corpus", tmp_path / "saved.html"
    saved.write_text(page("saved"), encoding="utf-8")
    with Site() as site:
        site.serve("/story", page().encode("gbk"), "text/html; charset=gbk")
        site.serve("/front", f"<p>{BODY[0]}</p>".encode(), "text/html")
        urls = [site.url + path for path in ("/story", "/front", "/gone")]
        first = run("corpus.add", corpus, "news.example", *SELECTORS, *urls, saved, "absent.html")
        site.serve("/story", page("updated").encode("gbk"), "text/html; charset=gbk")
        second = run("corpus.add", corpus, "news.example", *SELECTORS, urls[0])

    assert first.returncode == 1
    assert "/front: the selector matches no text" in first.stderr
    assert "/gone: HTTP Error 404" in first.stderr
    assert "skipped absent.html" in first.stderr
    assert second.returncode == 0, second.stderr
    pages = list(score.pages(corpus))
    assert [response_of(each).text for each in pages] == [page("updated"), page("saved")]
    for each in pages:
        assert each.group == each.label["site"] == "news.example"
        assert each.label["body"] == BODY


@pytest.mark.parametrize(
    ("site", "selector", "message"),
    [("../up", "p", "expected a name"), ("blogs", "p", "public set"), ("a", "p[", "CSS or XPath")],
)
def test_bad_arguments_are_refused(tmp_path, run, site, selector, message):
    done = run("corpus.add", tmp_path, site, "--selector", selector, "page.html")
    assert done.returncode == 2
    assert message in done.stderr
