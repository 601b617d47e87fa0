"""The trained model gets each kind of page right in most of its harmless variations.

One page can fall on either side of a threshold from one training run to the next. So these tests
set a floor on the share of right bodies, and no single page decides them.
"""

import re
from zlib import crc32

import pytest

from scrapy_newsbody import Options, extract
from tests.extraction.pages import (
    OTHER,
    PROSE,
    TITLE,
    ZH_PROSE,
    ZH_TITLE,
    amid,
    joined,
    links,
    page,
    paragraphs,
)
from tests.extraction.test_kinds import KEPT, ONLY_THE_PROSE
from tests.extraction.test_layouts import LAYOUTS, WHOLE, ZH_LAYOUTS, cards, thread
from tests.extraction.test_trust import COMMENTS

VARIATIONS = [
    lambda html: html,
    lambda html: re.sub(
        r'"(top|main|text|side|end)"', lambda m: f'"c{crc32(m[0].encode())}"', html
    ),
    lambda html: re.sub(r' class="(top|main|text|side|end)"', "", html),
    lambda html: html.replace('"main"', '"post"').replace('"text"', '"entry-content"'),
    lambda html: re.sub(r'<div class="(top|side)">.*?</ul></div>', "", html),
    lambda html: html.replace("</h1>", "</h1><div><time>3 May 2024</time></div>", 1),
    lambda html: html.replace("<body>", '<body><div id="page"><div class="grid">'),
    lambda html: html.replace("</title>", '</title><meta property="og:site_name" content="QT">'),
]
TEXT, STORY = paragraphs(), joined(*PROSE)

# A title, three paragraphs, a label of links, a caption, a sign-off and an appeal.
LANGUAGES = [
    (
        "El ayuntamiento reconstruirá el muro del puerto",
        "El ayuntamiento decidió el martes reconstruir el muro del puerto, dañado en enero.",
        "Los ingenieros calculan que las obras durarán siete meses y que la rampa seguirá abierta.",
        "Los pescadores, que amarran río arriba desde el temporal, celebraron la decisión.",
        "Lee también",
        "El muro, visto desde el mar. Foto: Ana Ruiz",
        "Con información de EFE",
        "Síguenos en Instagram y suscríbete a nuestro boletín.",
    ),
    (
        "Стену гавани восстановят к весне",
        "Городской совет во вторник решил восстановить стену гавани, разрушенную штормом.",
        "По словам инженеров, работы займут семь месяцев, а причал останется открытым.",
        "Рыбаки, которые с января швартуются выше по реке, приветствовали это решение.",
        "Читайте также",
        "Стена гавани со стороны моря. Фото: Анна Орлова",
        "Автор: Иван Орлов",
        "Подписывайтесь на нас в Telegram!",
    ),
    (
        "Tembok pelabuhan dibangun kembali tahun depan",
        "Dewan kota pada Selasa memutuskan membangun kembali tembok pelabuhan yang rusak.",
        "Para insinyur memperkirakan pekerjaan itu berlangsung selama tujuh bulan ke depan.",
        "Para nelayan yang sejak Januari berlabuh di hulu sungai menyambut keputusan itu.",
        "Baca juga",
        "Tembok pelabuhan dilihat dari laut. (Foto: Sari Dewi)",
        "Editor: Budi Santoso",
        "Ikuti kami di Instagram dan unduh aplikasinya.",
    ),
    (
        "Hamnmuren byggs upp igen till våren",
        "Kommunen beslutade på tisdagen att bygga upp hamnmuren, som rasade i januari.",
        "Ingenjörerna räknar med att arbetet tar sju månader och att rampen hålls öppen.",
        "Fiskarna, som har förtöjt uppe i älven sedan stormen, välkomnade beslutet i går.",
        "Läs också",
        "Muren sedd från havet. Foto: Anna Berg",
        "Källa: TT",
        "Följ oss på Instagram och prenumerera på vårt nyhetsbrev.",
    ),
    (
        ZH_TITLE,
        *ZH_PROSE[:3],
        "延伸閱讀",
        "從海上看受損的海堤。（圖／林舟攝）",
        "責任編輯：陳帆",
        "歡迎訂閱本報頻道，並下載APP。",
    ),
]


def in_each_language(middle="", end=""):
    """Return a story in each language, with lines that are no part of its body."""
    pages = []
    for title, *prose, label, caption, sign_off, appeal in LANGUAGES:
        lines = {"label": label, "caption": caption, "sign_off": sign_off, "appeal": appeal}
        lines["link"] = f'<a href="/other">{prose[2][-40:-1]}</a>'
        for between in "</p><p>", "<br><br>":
            parts = filter(None, [prose[0], middle, *prose[1:], end])
            content = f"<p>{between.join(parts)}</p>".format(**lines)
            pages.append((page(content, title=title), joined(*prose)))
    return pages


def widget(count, label):
    controls = (
        f"<div><div><svg></svg><span>{label.format(n)}</span></div></div>" for n in range(count)
    )
    return f'<div class="w"><video></video>{"".join(controls)}</div>'


def comments(form, count):
    return "".join(form.format(n=n, text=f"{OTHER[n % 3]} {OTHER[n % 2]}") for n in range(count))


def entries(form):
    """Return a story of two paragraphs and four entries, and the lines that it must have."""
    items = "".join(form.format(n=n + 10, text=text) for n, text in enumerate(PROSE[2:]))
    return page(f'{paragraphs(PROSE[:2])}<div class="e">{items}</div>'), PROSE


def story_box(tag, title, texts):
    heading = f'<{tag} class="h">{title}</{tag}>'
    return f'<div class="s">{heading}<div class="b">{paragraphs(texts)}</div></div>'


LONG = [f"{OTHER[n % 3]} That was in {1990 + n}." for n in range(12)]
SLIDES = "".join(f"<li><span>{n} / 12</span><img><p>{text}</p></li>" for n, text in enumerate(LONG))
SHORT = paragraphs(PROSE[:2]), joined(*PROSE[:2])

# Each family has a floor and pages. A page comes with its body, or a list of lines that it needs.
FAMILIES = {
    "layouts": (0.95, [(html, STORY) for html in [*LAYOUTS.values(), *ONLY_THE_PROSE.values()]]),
    "chinese": (0.9, [(page(c, title=ZH_TITLE), joined(*ZH_PROSE)) for c in ZH_LAYOUTS.values()]),
    "unusual prose": (0.9, [(page(paragraphs(t[:40])), joined(*t[:40])) for t in WHOLE.values()]),
    "short lines": (
        0.85,
        [(amid(markup), joined(*PROSE[:2], text, *PROSE[2:])) for markup, text in KEPT.values()],
    ),
    "links to other stories": (
        0.85,
        in_each_language("<b>{label}:</b> {link}")
        + in_each_language(end="{label}<br>{link}<br>» {link}"),
    ),
    "captions": (0.85, in_each_language("<img><br><em>{caption}</em>")),
    "sign-offs": (0.8, in_each_language(end="{sign_off}")),
    "appeals": (0.8, in_each_language(end="<i>{appeal}</i>")),
    "a widget after the first paragraph": (
        0.9,
        [
            (page(f"<div><p>{PROSE[0]}</p></div>{box}<div>{paragraphs(PROSE[1:])}</div>"), STORY)
            for box in (widget(200, ""), widget(60, "0:{}"), widget(30, "Track {}"))
        ],
    ),
    "entries": (
        0.85,
        [
            entries("<div><time>{n}:30</time><div><div>Update</div><div>{text}</div></div></div>"),
            entries("<article><time>{n}:30</time><h3>The wall</h3><p>{text}</p></article>"),
            entries('<div class="card"><img><h3><a href="/p">Pier {n}</a></h3><p>{text}</p></div>'),
            entries("<details><summary>Pier {n}</summary><p>{text}</p></details>"),
        ],
    ),
    "a short story beside longer text": (
        0.85,
        [
            (page(SHORT[0], after=f"<div>{thread(40)}</div>"), SHORT[1]),
            (page(SHORT[0], after=f"<div>{cards(12)}</div>"), SHORT[1]),
            (page(SHORT[0], after=f"<ul>{SLIDES}</ul>"), SHORT[1]),
            (
                page(SHORT[0], after=f"<div><h2>Buses to run later</h2>{paragraphs(LONG)}</div>"),
                SHORT[1],
            ),
            (
                f"<title>{TITLE}</title><body>{story_box('h1', TITLE, PROSE[:2])}"
                + story_box("h2", "Buses to run later from May", LONG),
                SHORT[1],
            ),
        ],
    ),
    "comments": (
        0.9,
        [
            (page(TEXT, after=f"<div>{comments(form, count)}</div>"), STORY)
            for form in COMMENTS.values()
            for count in (12, 30, 200)
        ],
    ),
    "listings": (
        0.85,
        [
            (page(content, title="Transport"), "")
            for content in (
                cards(8),
                f"<p>{OTHER[0]}</p>{cards(12)}",
                f"<ul>{links(30, 'Ferry fares rise again, part')}</ul>",
            )
        ],
    ),
}


def is_right(article, expected):
    body = article.body if article.is_article else ""
    return body == expected if isinstance(expected, str) else all(line in body for line in expected)


@pytest.mark.parametrize(("floor", "pages"), FAMILIES.values(), ids=FAMILIES)
def test_most_variations_are_right(floor, pages, trained_model):
    options = Options(model=trained_model)
    shares = [
        sum(is_right(extract(vary(html), options=options), expected) for vary in VARIATIONS)
        / len(VARIATIONS)
        for html, expected in pages
    ]
    assert sum(shares) / len(shares) >= floor, shares


def test_a_long_table_does_not_lower_the_confidence(trained_model):
    rows = "".join(f"<tr><td>Ward {n}<td>{n % 97}<td>{n % 13}" for n in range(3000))
    article = extract(page(f"{TEXT}<table>{rows}</table>"), options=Options(model=trained_model))
    assert "Ward 2999" in article.body
    assert article.confidence > 0.8


def test_the_far_rows_of_a_kept_table_do_not_count_as_missing(trained_model):
    rows = "".join(f"<tr><td>Pier {n}<td>{n * 7}<td>{n % 13}" for n in range(8000))
    article = extract(page(f"{TEXT}<table>{rows}</table>"), options=Options(model=trained_model))
    assert "Pier 7999" in article.body
    assert article.confidence > 0.6
