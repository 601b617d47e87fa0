"""No text of an embedded body is lost, and no markup gets into it."""

import json
from html import escape

import pytest

from tests.extraction.pages import PROSE, TITLE, joined, paragraphs
from tests.scriptstate.pages import BODY, assigned, linked, read
from tests.scriptstate.test_formats import streamed

NODES = [{"type": "paragraph", "text": text} for text in PROSE]
STRINGS = {
    "old tags": "\n".join(f'<font color="red">{text}</font>' for text in PROSE),
    "sections": "".join(f"<section>{text}</section>" for text in PROSE),
    "no end tags": "".join(f'<p class="text">{text}' for text in PROSE),
    "Word's tags": "\n".join(f"{text}<o:p></o:p>" for text in PROSE),
    "escaped breaks": "&lt;br /&gt;&lt;br /&gt;".join(PROSE),
    "escaped twice": escape(escape(paragraphs())),
    "CDATA": f"<![CDATA[{paragraphs()}]]>",
    "plain CDATA": f"<![CDATA[{BODY}]]>",
    "BBCode": joined(*(f"[b]{text}[/b]" for text in PROSE)),
    "escapes of a script": paragraphs().replace("<", r"\u003c").replace(">", r"\u003e"),
    "escaped line ends": r"\n\n".join(PROSE),
    "blank lines and a box": joined(*PROSE[:3], "<div></div>", *PROSE[3:]),
    "shortcodes": joined(*PROSE[:3], '[gallery ids="1,2"]', "[embed]/v/1[/embed]", *PROSE[3:]),
    "JSON": json.dumps(NODES),
    "escaped JSON": escape(json.dumps(NODES)),
    "JSON after a byte order mark": "\ufeff" + json.dumps(NODES),
    "indented JSON": json.dumps({"blocks": NODES}, indent=1),
    "half an emoji": BODY + "\ud83d",
    "Markdown emphasis": BODY.replace("council", "_council_"),
    "Markdown references": BODY.replace("council", "[council][1]") + "\n\n[1]: https://a.example",
}


@pytest.mark.parametrize("body", STRINGS.values(), ids=STRINGS)
def test_a_string_gives_its_text_alone(body):
    assert read(assigned({"title": TITLE, "body": body})).body == BODY
    assert read(linked({"@type": "Article", "headline": TITLE, "articleBody": body})).body == BODY


@pytest.mark.parametrize("write", [joined, lambda *texts: paragraphs(texts)])
def test_a_query_string_is_not_read_as_entities(write):
    text = "Crews can apply at quay.example/form?a=1&region=north&copy=2 until the end of May."
    assert text in read(assigned({"title": TITLE, "body": write(text, *PROSE)})).body


@pytest.mark.parametrize(
    "text", ["3. Oktober is the day of the vote.", "[b]ut it stands, he said."]
)
def test_text_that_looks_like_markup_stays(text):
    body = joined("## The wall", *PROSE[:3], text, *PROSE[3:])
    assert text in read(assigned({"title": TITLE, "body": body})).body


@pytest.mark.parametrize("write", [str, escape, json.dumps, "\ufeff{}".format])
def test_json_that_is_cut_off_gives_no_body(write):
    cut = write(json.dumps(NODES)[:-30])
    assert not read(linked({"@type": "Article", "headline": TITLE, "articleBody": cut})).body


def test_a_long_markdown_body_is_still_markdown():
    lines = [f"On day {n} the **council** met. {' '.join(PROSE)}" for n in range(150)]
    body = read(assigned({"title": TITLE, "body": joined(*lines)})).body
    assert "On day 149 the council met." in body
    assert "*" not in body


ITEM, CHILD = "Two stages are planned", "The piles under the north wall are replaced first of all."
START, END = ITEM[:10], ITEM[10:]


def typed(name, *children, key="children", **members):
    return {"type": name, key: list(children), **members}


def leaf(text, key="text"):
    return {"type": "text", key: text}


PARTS = {
    "an Editor.js sublist": (
        {"type": "list", "data": {"items": [{"content": ITEM, "items": [{"content": CHILD}]}]}},
        [ITEM, CHILD],
    ),
    "an Editor.js table": (
        {"type": "table", "data": {"content": [["time", "place"], ["Noon", 40], ["Dusk", 2.5]]}},
        ["time", "place", "40", "2.5"],
    ),
    "a table with a head": (
        {"type": "table", "head": ["Stage", "Weeks"], "rows": [["Piles", 0], ["Deck", 12]]},
        ["Stage", "Weeks", "Piles", "0", "12"],
    ),
    "a Mobiledoc list": (
        [3, "ul", [[[0, [], 0, START], [0, [0], 1, END]], [[0, [], 0, CHILD]]]],
        [ITEM, CHILD],
    ),
    "a Lexical list": (typed("list", typed("listitem", leaf(START), leaf(END)), tag="ul"), [ITEM]),
    "a Slate quote": (typed("block-quote", {"text": START}, {"text": END, "bold": True}), [ITEM]),
    "an mdast list": (
        typed("list", typed("listItem", leaf(START, "value"), leaf(END, "value"))),
        [ITEM],
    ),
    "a ProseMirror list": (
        typed("bullet_list", typed("list_item", typed("paragraph", leaf(ITEM), key="content"))),
        [ITEM],
    ),
    "items with only a label": (
        {"type": "list", "items": [{"label": "Piles"}, {"label": "Deck"}]},
        ["Piles", "Deck"],
    ),
    "an item with a link": (
        {"type": "list-item", "title": "The Anchor Inn", "url": "https://a.example", "text": CHILD},
        [CHILD],
    ),
    "a question": (
        {"question": "What comes first?", "answer": CHILD},
        ["What comes first?", CHILD],
    ),
    "a random key": (
        {"_type": "block", "_key": "ad51", "children": [{"_type": "span", "text": CHILD}]},
        [CHILD],
    ),
    "a link to a long record": (
        typed("paragraph", leaf(START), typed("link", leaf(END), data={"text": " ".join(PROSE)})),
        [ITEM + "\n"],
    ),
    "code": ({"type": "code", "data": {"code": "if (a<b) { go() }"}}, ["if (a<b) { go() }"]),
    "a number in JsonML": (
        ["p", "The wall will cost ", 40, " million in all."],
        ["cost 40 million"],
    ),
}


@pytest.mark.parametrize(("node", "texts"), PARTS.values(), ids=PARTS)
def test_a_part_of_a_body_is_whole(node, texts):
    body = read(assigned({"title": TITLE, "body": [*NODES[:3], node, *NODES[3:]]})).body
    assert [text for text in [*texts, *PROSE] if text not in body] == []


@pytest.mark.parametrize("tag", ["p", "div", "li"])
def test_the_children_of_a_react_element_are_one_line(tag):
    line = ["$", tag, None, {"children": ["The wall will cost ", "$$", 40, " million, it said."]}]
    elements = [["$", "p", None, {"children": text}] for text in PROSE]
    row = json.dumps({"title": TITLE, "body": [*elements[:3], line, *elements[3:]]})
    assert "The wall will cost $40 million, it said." in read(streamed(f"0:{row}\n")).body


def test_a_link_of_portable_text_is_kept():
    spans = [{"_type": "span", "text": START, "marks": ["k1"]}, {"_type": "span", "text": CHILD}]
    link = {"_key": "k1", "_type": "link", "href": "/plan"}
    block = {"_type": "block", "markDefs": [link], "children": spans}
    article = read(assigned({"title": TITLE, "body": [*NODES[:3], block, *NODES[3:]]}))
    assert f"[{START}](https://quay.example/plan)" in article.markdown
