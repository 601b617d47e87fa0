import json
import shutil

import pytest

from corpus import annotations, score
from corpus.folder import hash_of, id_of
from corpus.repository import ENVIRONMENT, Repository, can_stop_lazy_fetches
from tests.corpus_tools import mirrors
from tests.sites import Site

GITHUB = "https://github.com/"


class Sources:
    """Local repositories, and the annotations that pin pages in them."""

    def __init__(self, folder):
        self.folder = folder
        self.annotations = []
        self.expected = []
        self.rewrites = {GITHUB: f"{folder}/mirrors/"}

    def commit(self, source, paths, other_files=()):
        """Commit a page at each path, or two in a WARC file, and annotate them."""
        files, pages = dict(other_files), []
        for path in paths:
            held = {}
            for _ in range(2 if path.endswith(".warc.gz") else 1):
                number = len(self.expected) + len(pages)
                url, text = f"http://news.example/{number}", f"渡轮 {number} & more"
                held[url] = f"<p>渡轮\r\n<b>{number}</b> &amp; more $Id$</p>\n".encode("gbk")
                pages.append((held[url], {"url": url, "path": path, "body": [text]}))
            files[path] = mirrors.packed(path, held)
        commit = mirrors.commit(self.folder / "mirrors" / source, files)
        for page, label in pages:
            label |= {"id": id_of(hash_of(page)), "source": source, "commit": commit}
            self.annotations.append(annotations.to_annotation(label, page, "gbk"))
            self.expected.append((page, label))

    def built(self):
        return [(page.html(), page.label) for page in score.pages(self.folder / "my corpus")]


@pytest.fixture
def sources(tmp_path):
    return Sources(tmp_path)


@pytest.fixture
def fetch(sources, tmp_path, run):
    def run_fetch(**variables):
        annotations.write_set(tmp_path / "sets", "news", sources.annotations)
        arguments = tmp_path / "my corpus", "--annotations", tmp_path / "sets"
        env = mirrors.environment(sources.rewrites) | variables
        return run("corpus.fetch", *arguments, env=env)

    return run_fetch


def test_a_page_is_taken_out_of_a_json_file(sources, fetch, tmp_path):
    page = "<p>渡轮 sails</p>"
    files = {"a.json": json.dumps([{"raw": {"html": page}}]).encode(), "b.json": b"[]"}
    commit = mirrors.commit(tmp_path / "mirrors/one/pages", files)
    label = {"id": id_of(hash_of(page.encode())), "url": "", "body": ["渡轮 sails"]}
    label |= {"source": "one/pages", "commit": commit, "path": "a.json", "member": "/0/raw/html"}
    sources.annotations.append(annotations.to_annotation(label, page.encode(), "utf-8"))
    sources.annotations.append(annotations.to_annotation(label | {"path": "b.json"}, b"", "utf-8"))

    done = fetch()

    assert sources.built() == [(page.encode(), label)]
    assert "skipped b.json: it cannot be unpacked" in done.stderr


@pytest.mark.parametrize("server_filters", ["true", "false"])
def test_pages_and_labels_are_rebuilt_exactly(sources, fetch, tmp_path, server_filters):
    odd_paths = ["新闻/「渡轮」 1.html", "-a [b]*?.html", ":(top)c\td", ".github/e"]
    attributes = {".gitattributes": b"* text eol=crlf ident"}
    sources.commit("one/pages", ["a.html", *odd_paths], attributes)
    sources.commit("one/pages", ["a.html"])
    sources.commit("two/packed", ["a.html.gz", "b.html.xz", "c.warc.gz"])
    mirrors.commit(tmp_path / "mirrors/one/pages", {"a.html": b"changed since"})
    mirrors.git(tmp_path / "mirrors/one/pages", "config", "uploadpack.allowFilter", server_filters)

    done = fetch()

    assert done.returncode == 0, done.stderr
    assert sources.built() == sources.expected
    assert "[2/2] two/packed" in done.stderr
    assert "has 10 of 10 pages" in done.stdout


def test_only_the_wanted_blobs_are_fetched_and_in_one_request(sources, tmp_path, monkeypatch):
    sources.commit("one/pages", ["old.html"])
    sources.commit("one/pages", ["a.html", "b.html"], {"film.mp4": b"huge"})
    monkeypatch.setattr("os.environ", mirrors.environment(sources.rewrites))
    clone = tmp_path / "clone"

    repository = Repository("one/pages", clone)
    files = repository.list_files(sources.annotations[-1]["commit"])
    repository.fetch_blobs([files[b"a.html"], files[b"b.html"]])

    objects = mirrors.git(clone, "cat-file", "--batch-all-objects", "--batch-check=%(objecttype)")
    assert sorted(objects.split()) == [b"blob", b"blob", b"commit", b"tree"]
    assert len(list(clone.glob("objects/pack/*.pack"))) == 2


@pytest.mark.parametrize(("protocol", "server_filters"), [(0, "false"), (2, "false"), (2, "true")])
def test_a_shallow_mirror_starts_no_lazy_fetch(sources, fetch, tmp_path, protocol, server_filters):
    for path in "a.html", "b.html":
        sources.commit("one/pages", [path])
    mirror = tmp_path / "mirrors/one/pages"
    (mirror / "shallow").write_text("".join(f"{row['commit']}\n" for row in sources.annotations))
    mirrors.git(mirror, "branch", "old", sources.annotations[0]["commit"])
    mirrors.git(mirror, "config", "uploadpack.allowFilter", server_filters)
    # Lazy fetches would nest without end, so this server answers only 20 requests.
    server = tmp_path / "server"
    server.write_text(
        '#!/bin/sh\necho >> "$0.log"\n[ $(wc -l < "$0.log") -le 20 ] || exit 1\n'
        f'GIT_PROTOCOL=version={protocol} exec git upload-pack "$@"\n'
    )
    server.chmod(0o755)

    done = fetch(
        GIT_CONFIG_COUNT="2",
        GIT_CONFIG_KEY_1="remote.origin.uploadpack",
        GIT_CONFIG_VALUE_1=str(server),
    )

    assert len((tmp_path / "server.log").read_text()) <= 4
    assert sources.built() == sources.expected, done.stderr


def test_a_git_that_fetches_lazily_is_noticed(monkeypatch):
    assert can_stop_lazy_fetches()
    monkeypatch.setitem(ENVIRONMENT, "GIT_NO_LAZY_FETCH", "0")
    assert not can_stop_lazy_fetches()


def test_a_second_run_fetches_only_what_was_skipped_or_damaged(sources, fetch, tmp_path):
    for source in "a/away", "b/damaged", "c/done":
        sources.commit(source, ["a.html"])
    (tmp_path / "mirrors/a").rename(tmp_path / "away")

    first = fetch()
    assert first.returncode == 0
    assert "skipped a/away" in first.stderr
    assert sources.built() == sources.expected[1:]

    (tmp_path / "away").rename(tmp_path / "mirrors/a")
    shutil.rmtree(tmp_path / "mirrors/c")
    next(score.pages(tmp_path / "my corpus")).path.write_bytes(b"\x1f\x8b")
    assert "skipped" not in fetch().stderr
    assert sources.built() == sources.expected


def test_a_bad_file_costs_only_its_own_page(sources, fetch):
    broken = {"other.html": b"other", "broken.xz": b"no archive"}
    sources.commit("one/pages", ["a", "b", "c", "good.html"], broken)
    for annotation, path in zip(sources.annotations, [*broken, "gone.html"], strict=False):
        annotation["path"] = path

    done = fetch()

    assert sources.built() == sources.expected[3:]
    assert "other.html: the hash" in done.stderr
    assert "broken.xz: it cannot be unpacked" in done.stderr
    assert "gone.html: no such file" in done.stderr
    assert "has 1 of 4 pages" in done.stdout


def test_pages_outlive_a_rewritten_history(sources, fetch):
    sources.commit("one/pages", ["a.html"])
    sources.annotations[0]["commit"] = "1" * 40
    assert "trying the default branch" in fetch().stderr
    assert sources.built()[0][0] == sources.expected[0][0]


def test_no_password_is_asked_for_and_an_empty_corpus_is_a_failure(sources, fetch, tmp_path):
    sources.commit("one/pages", ["a.html"])
    ask = tmp_path / "ask"
    ask.write_text('#!/bin/sh\ntouch "$0.called"\n')
    ask.chmod(0o755)
    with Site() as site:
        site.add("/one/pages/info/refs?service=git-upload-pack", b"", status=401)
        sources.rewrites = {GITHUB: f"{site.url}/"}
        done = fetch(GIT_ASKPASS=str(ask))

    assert "terminal prompts disabled" in done.stderr
    assert not (tmp_path / "ask.called").exists()
    assert done.returncode == 1
