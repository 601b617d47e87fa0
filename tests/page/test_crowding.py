import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from scrapy_newsbody.page.crowding import LONG_TAG, MOST_ATTRIBUTES, without_excess_attributes

FORMS = [
    " a{}",
    " a{}=b",
    ' a{} = "b"',
    '\na{}\n=\n"b"',
    ' a{}=">"',
    " a{}='<b>\"'",
    ' a{}="</p><script>"',
    'a{}="b=\'>"',
    "/a{}=''",
    " a{}<",
]


def crowd(forms, count=5000):
    return "".join(forms[n % len(forms)].format(n) for n in range(count))


@given(st.lists(st.sampled_from(FORMS[2:-1]), min_size=1, max_size=3), st.integers(0, LONG_TAG))
def test_a_crowded_tag_is_found_wherever_it_stands(forms, offset):
    assert_trimmed(crowd(forms), offset)


@pytest.mark.parametrize("form", FORMS)
def test_each_way_to_write_an_attribute(form):
    assert_trimmed(crowd([form]), 0)


def assert_trimmed(attributes, offset):
    markup = f"<p>{'x' * offset}</p><div id='first'{attributes}>Text</div>".encode()
    div = etree.HTML(without_excess_attributes(markup)).find(".//div")
    assert (div.get("id"), len(div.attrib), div.text) == ("first", MOST_ATTRIBUTES, "Text")


@pytest.mark.parametrize(
    "wrapper", ["<script>if (a<b{})</script>", "<!-- <a{} -->", '<p title="<a{}">', "<p>1 < 2{}"]
)
def test_what_only_looks_like_a_crowded_tag_is_left_alone(wrapper):
    markup = wrapper.format(crowd([" a{}"])).encode()
    assert without_excess_attributes(markup) == markup
