"""Text comes out as a reader sees it."""

import pytest

from tests.extraction.pages import (
    PROSE,
    ZH_PROSE,
    ZH_TITLE,
    amid,
    body_of,
    joined,
    page,
    paragraphs,
)

START, END = "The harbour master told reporters that", "would be ready before the regatta in May."
MASKED = "016041632f6479606c716d64"

SEEN = {
    "a word across tags": ("the <b>s</b>lip<i>way</i>", "the slipway"),
    "a space in a tag of its own": ("<b>the</b><span> </span><i>slipway</i>", "the slipway"),
    "break hints": ("the slip<wbr>way and pon&shy;to\u200bon", "the slipway and pontoon"),
    "a comment": ("the slip<!-- ad -->way", "the slipway"),
    "a script": ("the <script>ad()</script>slipway", "the slipway"),
    "an embed": ('<embed src="a.swf">the slipway', "the slipway"),
    "an icon": ("the <svg><title>Anchor</title></svg>slipway", "the slipway"),
    "entities": ("A&amp;B&#8217;s&nbsp;&lt;pier&gt;", "A&B’s <pier>"),
    "control characters": ("the \x01slip\x1bway", "the slipway"),
    "a joiner": ("می\u200cرود", "می\u200cرود"),
    "ruby": ("<ruby>港<rp>(</rp><rt>みなと</rt><rp>)</rp></ruby>", "港"),
    "display none": ('the <span style="DISPLAY : NONE">stolen </span>slipway', "the slipway"),
    "off screen": ('the <span style="left:-9999px">stolen </span>slipway', "the slipway"),
    "the hidden attribute": ("the <span hidden>stolen </span>slipway", "the slipway"),
    "the style sheet": ('the <span class="zq">stolen </span>slipway', "the slipway"),
    "hidden only in print": ('the <span class="pr">new </span>slipway', "the new slipway"),
    "hidden only on phones": ('the <i class="hidden md:inline">new</i> pier', "the new pier"),
    "an exponent": ("4 × 10<sup>6</sup> or 10<sup>−4</sup>", "4 × 10⁶ or 10⁻⁴"),
    "a subscript": ("CO<sub>2</sub> at V<sub>max</sub>", "CO₂ at V_max"),
    "a raised term": ("2<sup>n+1</sup> or 10<sup>2.5</sup>", "2^(n+1) or 10^(2.5)"),
    "a footnote": ('since 2016<sup><a href="#note">1</a></sup>', "since 2016¹"),
    "an ordinal": ("the 19<sup>th</sup> Quay<sup>®</sup>", "the 19th Quay®"),
    "small print": ("the <sub>drawing by Ada</sub>", "the drawing by Ada"),
    "raised by a style": ('12 km<span style="vertical-align: super">2</span>', "12 km²"),
    "MathML": ("<math><msup><mn>10</mn><mrow><mn>6</mn></mrow></msup></math>", "10⁶"),
    "struck out": ("the <del>north <sup>2</sup></del> <s>east</s> <ins>pier</ins>", "the pier"),
    "struck by a style": ('the <b style="text-decoration:line-through">old</b> pier', "the pier"),
    "a masked address": (f'<a data-cfemail="{MASKED}">[email&#160;protected]</a>', "a@b.example"),
    "a damaged mask": ('<span data-cfemail="zz">[hidden]</span>', "[hidden]"),
    "a link in a sentence": (
        'it went <a href="/">back to normal</a>',
        "it went back to normal",
    ),
    "a drop cap": ('<i aria-hidden="true">A</i><i class="sr-only">A</i>ll', "All"),
    "a formula": (
        '<span class="katex-mathml"><math><mi>x</mi></math></span><i aria-hidden="true">x</i>',
        "x",
    ),
}
STYLE = "<style>a, span.zq { display: none } @media print { b {} .pr { display: none } }</style>"


@pytest.mark.parametrize(("markup", "text"), SEEN.values(), ids=SEEN)
def test_within_a_paragraph(markup, text):
    body = body_of(amid(f"<p>{START} {markup} {END}</p>", head=STYLE))
    assert body == joined(*PROSE[:2], f"{START} {text} {END}", *PROSE[2:])


LAID_OUT = {
    "line breaks": (f"<p>{START}<br>{END}<br><br>{START}.</p>", f"{START}\n{END}\n\n{START}."),
    "a list": ("<ul><li>Stone</li><li>Sand</li><li>Steel</li></ul>", "Stone\nSand\nSteel"),
    "a list with a link": (
        '<ol><li>Clear the rubble</li><li><a href="/s">Survey</a></li><li>Pour the base</li></ol>',
        "Clear the rubble\nSurvey\nPour the base",
    ),
    "a table with an empty cell": (
        "<table><tr><th>Part</th><th>Old</th><th>New</th></tr>"
        "<tr><td>Wall</td><td></td><td>12</td></tr></table>",
        "Part\tOld\tNew\nWall\t\t12",
    ),
    "code": ("<pre>\n  if a &lt; b:\n\n      go()\n</pre>", "  if a < b:\n\n      go()"),
    "code in a div a line": (
        "<pre><div><span>if a:</span></div><div><span>  </span>go()</div></pre>",
        "if a:\n  go()",
    ),
    "code with blank lines": ("<pre>a = 1<br><br>b = 2</pre>", "a = 1\n\nb = 2"),
    "a quote": (f"<blockquote><p>{START} it {END}</p></blockquote>", f"{START} it {END}"),
    "a struck paragraph": (f"<p><s>{END}</s></p><p>{START} it {END}</p>", f"{START} it {END}"),
    "a link to the home page": (
        f'<p>{START} it {END}<a href="//portal.example/?from=story">Back to Portal</a></p>',
        f"{START} it {END}",
    ),
    "a subheading": ("<h2>What comes next</h2>", "What comes next"),
}


@pytest.mark.parametrize("refiner", ["learned", "none"])
@pytest.mark.parametrize(("markup", "text"), LAID_OUT.values(), ids=LAID_OUT)
def test_between_paragraphs(markup, text, refiner):
    assert body_of(amid(markup), refiner=refiner) == joined(*PROSE[:2], text, *PROSE[2:])


def test_a_line_break_in_the_source_is_no_space_in_chinese():
    markup = "<p>施工方表示，\n  <b>新堤</b>\r\n将加高半米，并采用 BIM 技术全程监测。</p>"
    text = "施工方表示，新堤将加高半米，并采用 BIM 技术全程监测。"
    assert body_of(amid(markup, ZH_PROSE, title=ZH_TITLE)).split("\n\n")[2] == text


def test_a_portals_link_is_no_part_of_the_last_sentence():
    link = '<a href="http://www.portal.example/?id=1"><span>返回海岸网，查看更多</span></a>'
    html = page(paragraphs([*ZH_PROSE[:-1], ZH_PROSE[-1] + link]), title=ZH_TITLE)
    assert body_of(html) == joined(*ZH_PROSE)


def test_an_unclosed_tag_does_not_strike_out_the_story():
    prose = [f"{text} {other}" for text in PROSE for other in PROSE[:2]]
    assert prose[-1] in body_of(page(f"<strike><div>{paragraphs(prose)}"))


def test_a_paragraph_comes_out_once():
    quote = f"{START} the slipway, the steps and the old crane {END}"
    body = body_of(amid(f"<blockquote>{quote}</blockquote>", [*PROSE, quote]))
    assert body == joined(*PROSE, quote)
