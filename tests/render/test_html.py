import pytest

from scrapy_newsbody.render import html
from scrapy_newsbody.render.tree import Node
from tests.render.pages import html_of

CASES = {
    "attributes go": ('<h2 id="a" class="b" style="color:red" onclick="c()">d</h2>', "<h2>d</h2>"),
    "marks": (
        "<p><b>a <i>b</i></b> m<sup>2</sup> <s>c</s> <font>d</font></p>",
        "<p><strong>a <em>b</em></strong> m<sup>2</sup> <del>c</del> d</p>",
    ),
    "link": (
        '<p><a href="x?a=1&amp;b=2" target="_top">a</a></p>',
        '<p><a href="https://news.example/world/2024/x?a=1&amp;b=2"'
        ' rel="noopener noreferrer">a</a></p>',
    ),
    "list": (
        '<ol start="3"><li>a<ul><li>b</ul></ol>',
        '<ol start="3">\n<li>a\n<ul>\n<li>b</li>\n</ul></li>\n</ol>',
    ),
    "definitions": ("<dl><dt>a<dd>b</dl>", "<dl>\n<dt>a</dt>\n<dd>b</dd>\n</dl>"),
    "table": (
        '<table><tr><th colspan="2">a<tr><td>b<br>c<td>d</table>',
        '<table>\n<tbody><tr><th colspan="2">a</th></tr>\n'
        "<tr><td>b<br>c</td><td>d</td></tr>\n</tbody></table>",
    ),
    "code": (
        '<pre class="brush: js;">  a &lt; b\n  c</pre>',
        '<pre><code class="language-js">  a &lt; b\n  c</code></pre>',
    ),
    "text stays text": (
        "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>",
        "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>",
    ),
    "active content goes": (
        '<p>a<script>b()</script><iframe src="/c"></iframe><svg onload="d()"></svg></p>',
        "<p>a</p>",
    ),
    "image": (
        '<img src="/a.jpg" alt="&quot; onerror=&quot;b()" onerror="b()">',
        '<p><img src="https://news.example/a.jpg" alt="&quot; onerror=&quot;b()"></p>',
    ),
}


@pytest.mark.parametrize(("markup", "expected"), CASES.values(), ids=CASES)
def test_markup_is_rebuilt(markup, expected):
    assert html_of(markup) == expected


def test_the_sanitiser_stops_what_the_outline_should_never_hold():
    link = Node("a", {"href": "javascript:a()", "onclick": "b()"}, ["c"])
    outline = Node("", {}, [Node("script", {}, ["d"]), link])
    assert html.render_html(outline).strip() == '<a rel="noopener noreferrer">c</a>'
