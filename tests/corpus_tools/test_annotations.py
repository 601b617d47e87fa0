import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus import annotations, score
from corpus.folder import write_rows
from corpus.positions import flat_text, locate, spell
from tests.corpus import CORPUS, needs_corpus
from tests.plugin.harness import ROOT

PAGE = b"""<meta content="Ferry &amp; fog"><p>The <b>night</b>
 ferry sails.</p><script>{"author": "Zo\\u00eb Ng"}</script>"""
LABEL = {"title": "Ferry & fog", "body": ["The night ferry sails."], "authors": ["Zoë Ng"]}


@pytest.fixture(scope="module")
def committed():
    return annotations.read_sets(annotations.SETS)


@given(st.text("ab 渡\n"), st.text("abc 渡"))
def test_positions_spell_the_string_that_was_located(string, text):
    assert spell(locate(string, text), text) == string


@given(st.lists(st.sampled_from([b"<", b">", b"&#", b"\\u", b"d83d", b"00", b";", b"\xff", b" "])))
def test_any_page_has_a_flat_text_that_can_be_stored(parts):
    assert b"  " not in flat_text(b"".join(parts), "utf-8").encode()


def test_the_positions_of_this_version_never_move():
    annotation = annotations.to_annotation({"id": "", **LABEL}, PAGE, "utf-8")
    assert annotation["body"] == [[[0, 22]]]
    assert annotation["title"] == [[63, 11]]
    assert LABEL.items() <= annotations.to_label(annotation, PAGE).items()


def test_another_version_is_refused(tmp_path):
    write_rows(tmp_path / "news.jsonl.gz", [{"version": 2}])
    with pytest.raises(ValueError, match="version"):
        annotations.read_sets(tmp_path)


def test_annotate_leaves_out_the_sets_of_a_user(tmp_path, write_set, run):
    write_set(tmp_path / "public", [(PAGE, {"url": "", "source": "one/pages", **LABEL})])
    write_set(tmp_path / "mine", [(PAGE, {"url": "", **LABEL})])
    run("corpus.annotate", tmp_path, "--annotations", tmp_path / "sets")
    [(name, [annotation])] = annotations.read_sets(tmp_path / "sets").items()
    assert name == "public"
    assert annotations.to_label(annotation, PAGE)["body"] == LABEL["body"]


def test_the_committed_annotations_hold_no_page_text(committed):
    for rows in *committed.values(), annotations.read(annotations.CORRECTIONS):
        for row in rows:
            strings = [string for key in annotations.STRING_LISTS for string in row.get(key, [])]
            pieces = [piece for string in [*strings, row.get("title", [])] for piece in string]
            assert all(len(piece) == 1 for piece in pieces if isinstance(piece, str))


def test_every_source_is_credited(committed):
    credited = re.findall(r"github\.com/(\S+)\)", (ROOT / "docs/corpus.md").read_text("utf-8"))
    rows = [row for members in committed.values() for row in members]
    sources = {row[key] for row in rows for key in ("source", "labelled_by") if key in row}
    assert sources - {"model", "model-labelled"} == set(credited)


@needs_corpus
def test_the_committed_annotations_give_the_labels_of_the_corpus(committed):
    by_id = {row["sha256"][:12]: row for rows in committed.values() for row in rows}
    pages = [page for page in score.pages(CORPUS) if page.group in committed]
    assert len(pages) == len(by_id)
    for page in pages[::25]:
        assert annotations.to_label(by_id[page.label["id"]], page.html()) == page.label


@needs_corpus
def test_corrections_apply_only_when_asked_for():
    pairs = zip(score.pages(CORPUS), score.pages(CORPUS, corrected=True), strict=True)
    changed = {new.label["id"]: (old.label, new.label) for old, new in pairs if old != new}
    assert len(changed) == len(annotations.read(annotations.CORRECTIONS))
    assert all(new["labelled_by"] == "model" and new["correction"] for _, new in changed.values())
    disclaimer_alone, whole_story = changed["160e8bbcfdbe"]
    assert len(disclaimer_alone["body"]) == 2
    assert len(whole_story["body"]) == 8
