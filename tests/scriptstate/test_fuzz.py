"""No state, however broken, deep or circular, fails an extraction."""

import json
from time import thread_time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.hard_states import FIRST, LAST, circular_states, deep_states
from scrapy_newsbody import extract
from scrapy_newsbody.scriptstate.decoders.flight import read_flight
from scrapy_newsbody.scriptstate.decoders.javascript import read_literals
from tests.extraction.pages import PROSE, TITLE
from tests.scriptstate.pages import STORY, assigned, linked, read, script

quick = settings(max_examples=75, derandomize=True, deadline=None)

KEYS = st.sampled_from(
    """type tag title url body content children text marks level header caption src __ref id date
    author image className _1 articleBody liveBlogUpdate hasPart isAccessibleForFree
    __refs ops insert sections cards markDefs items rows head label user""".split()
)
WORDS = st.sampled_from(
    [
        *"p a ul table image embed heading link bold $ $1 $L0 $0:a:0 Ref Date".split(),
        *"null Map Set D N P li /a eyJ [[ %7B".split(),
        *("\ud800", "\0", "9" * 5000, "²", "</p>", "**a**", TITLE, " ".join(PROSE)),
    ]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 6) | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(KEYS, inner, max_size=5),
    max_leaves=20,
)
TOKENS = st.sampled_from(
    [*"{}[]()'\"`/=,:.\\a1é", "function(a)", "=>", "return ", "\\u{", "\\ud800", "Array", "/**/"]
)


def assert_usable(article):
    for text in article.body, article.markdown, article.html, article.title or "":
        text.encode()
    assert article.is_article == (article.drop_reason is None)


@quick
@given(VALUES, st.dictionaries(KEYS, VALUES, max_size=4))
def test_any_nodes(value, members):
    assert_usable(read(assigned(members | {"headline": TITLE, "body": [*PROSE, value]})))
    assert_usable(read(linked(members | {"@type": "NewsArticle", "articleBody": value})))


@quick
@given(st.lists(VALUES, max_size=6))
def test_any_references(values):
    flattened = [{"title": 1, "body": 2}, TITLE, [3, 4, 5, 6], " ".join(PROSE), *values]
    assert_usable(read(script(json.dumps(flattened))))
    rows = "".join(f"{n:x}:{json.dumps(value)}\n" for n, value in enumerate([*values, STORY]))
    assert_usable(read(script(f"self.__next_f.push({json.dumps([1, rows])})")))


@quick
@given(st.text('01aT:,$"[]{}\né', max_size=40))
def test_any_stream(stream):
    assert read_flight(f'fff:["kept"]\n{stream}')[0] == ["kept"]


@quick
@given(st.lists(TOKENS, max_size=25).map("".join))
def test_any_javascript(code):
    literals = read_literals(code, thread_time() + 1)
    assert all(isinstance(literal, dict | list | str) for literal in literals)


@quick
@given(st.dictionaries(st.text(), st.text() | st.booleans() | st.lists(st.text())), st.booleans())
def test_json_reads_the_same_as_javascript(value, is_escaped):
    code = f"a = {json.dumps(value, ensure_ascii=is_escaped)}"
    assert read_literals(code, thread_time() + 1)[-1] == value


def test_a_slow_parse_is_given_up():
    assert read_literals("!>" * 100_000, thread_time() + 0.05) == []


@pytest.mark.parametrize("state", [*deep_states(), *circular_states()], ids=lambda one: one.name)
def test_deep_and_circular_state(state):
    article = extract(state.html)
    assert [article.body.count(text) for text in (FIRST, LAST)] == [1, 1]
