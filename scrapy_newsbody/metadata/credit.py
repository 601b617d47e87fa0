"""Read the agency or outlet that the story is credited to."""

import re
from collections.abc import Iterator

from scrapy_newsbody.metadata.agencies import AGENCY
from scrapy_newsbody.metadata.evidence import Evidence
from scrapy_newsbody.metadata.lines import ShownLine
from scrapy_newsbody.metadata.sourced import Sourced

# A standfirst or a caption may come before the paragraph that has the dateline.
OPENING_PARAGRAPHS = 4
CLOSING_PARAGRAPHS = 2
LONGEST_SIGNATURE = 60
LONGEST_NAME = 40

# A label with another word before it, as in 图片来源, gives the source of a picture or a figure.
_CHINESE_LABEL = re.compile(
    r"""(?<![\u3400-\u9fff])(?:文章|本文|稿件|信息|新[闻聞]|[内內]容)?
    (?:[来來]\s?源于?|稿源|[转轉][载載]?自)\s*[:：]\s*(?:微信公众号\W?)?
    ([A-Za-z][A-Za-z.\ ]+[a-z](?![^\s\]）)])|[^\s:：]+?)
    (?=$|[\s|｜/，,;；。()（）\[\]【】]|作者|[责責]任|[编編][辑輯]|[发發]布[时日]|[时時][间間][:：])""",
    re.VERBOSE,
)
_LABEL = r"""(?i:source|quelle|fuente|fonte|bron|källa|kilde|lähde|źródło|zdroj|forrás|sursa|izvor
    |kaynak|sumber|nguồn|πηγή|источник|джерело|المصدر|منبع|ที่มา|출처)\s*:\s*"""
# The initials of editors and further agencies may follow the name, as in "dpa/mk".
_INITIALS = r"(?:[/,]\ ?[\w-]{2,8}){0,4}"
_BY = r"\b(?i:by|von|par|por)\s+"
_CREDIT_LINES = [
    re.compile(pattern, re.VERBOSE)
    for pattern in (
        rf"{_LABEL}({AGENCY}){_INITIALS}$",
        rf"^\(?{_LABEL}([^\t|()]+)\)?$",
        rf"^(?:{_BY})?({AGENCY}){_INITIALS}$",
        rf"(?:^|[:\t]){_BY}[^.:©]{{5,60}},\s({AGENCY})$",
    )
]
_DATELINES = [
    re.compile(pattern, re.VERBOSE)
    for pattern in (
        # LONDON, June 9 (Reuters) -   or   MOSCOW, June 9. /TASS/.
        rf".{{0,50}}?[(/]({AGENCY})[)/](?:\s*[-–—―:]|(?<=/)\.)",
        # МОСКВА, 9 июн - РИА Новости.
        rf"[^.]{{0,40}}\d[^.]{{0,12}}[-–—]\ ({AGENCY})\.",
        # 【ワシントン共同】   or   (서울=연합뉴스)
        rf"[(\[【][^)\]】]{{0,20}}?({AGENCY})[)\]】]",
        # 新华社北京6月9日电   or   （中央社記者林明台北9日電）
        r"[(（【]?(?![据據本])([\u3400-\u9fff]{2,7}?[社网網报報])[^。，]{0,24}?\d日[专專]?[电電讯訊]",
    )
]
# A signature follows the end of a sentence. Inside one, "(AP)" abbreviates the name before it.
_SIGNATURE = re.compile(
    rf"(?:^|[^\w\s]\s*)[(（\[]\s?(?:\w{{2,4}}[/,] ?){{0,3}}({AGENCY}){_INITIALS}[)）\]]\W?$",
)
_NO_SOURCE = re.compile(
    r"^(?:本[站网網报報]|原[创創]|未知|不详|[网網][络絡]$|互联网$|综合|其[他它]|[转轉][载載]|资料图|作者"
    r"|Author$|http)|^[\W\d]*$|\d:\d|="
)


def read_credited_source(page: Evidence) -> Iterator[Sourced[str]]:
    for name, source in _candidates(page):
        name = name.strip(' "“”《》')
        if 1 < len(name) <= LONGEST_NAME and not _NO_SOURCE.search(name):
            yield Sourced(name, source)


def _candidates(page: Evidence) -> Iterator[tuple[str, str]]:
    declared, lines, body = page.declared, page.lines, page.extraction.body
    near = *lines.opening, *lines.closing
    for line in near:
        if (match := _CHINESE_LABEL.search(line.text)) and not line.is_aside:
            yield match[1], "source line"
    for text in map(body.blocks.text, body.kept[:OPENING_PARAGRAPHS].tolist()):
        yield from ((match[1], "dateline") for form in _DATELINES if (match := form.match(text)))
    for text in map(body.blocks.text, body.kept[-CLOSING_PARAGRAPHS:].tolist()):
        if match := _SIGNATURE.search(text[-LONGEST_SIGNATURE:]):
            yield match[1], "signature"
    for line in near:
        names = [] if line.is_prose else list(_credits(line.text))
        if names and not line.is_aside and not _is_under_picture(line):
            yield from ((name, "source line") for name in names)
    yield from ((name, "meta tag") for name in declared.meta(["contentsource"]))
    for author in *declared.linked("author"), *declared.meta(["author"]):
        yield from ((name, "declared author") for name in _credits(author))


def _credits(text: str) -> Iterator[str]:
    return (match[1] for form in _CREDIT_LINES if (match := form.search(text)))


def _is_under_picture(line: ShownLine) -> bool:
    """Return True if a credit in *line* would be that of the picture above it."""
    return any(element.tag in ("img", "iframe", "video") for _, element in line.elements())
