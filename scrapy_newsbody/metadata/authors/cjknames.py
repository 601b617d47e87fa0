"""Read the credits of Chinese, Japanese and Korean pages, which have few spaces to go by."""

import re
from collections.abc import Iterator

from scrapy_newsbody.text import CJK

_SLASHES = "/／∕╱|｜丨●"
_COLONS = ":：=＝"
_DOTS = "．‧"

_CITIES = "北京 上海 广州 深圳 香港 成都 杭州 南京 武汉 重庆 天津 西安".split()

USUAL_NAME = 3
"""Few Chinese names have more characters."""


_LABEL = re.compile(
    rf"""(?<![摄攝]影)(?<![联聯][系繫])(?<!工)
    (?:作\s?者|撰文|撰稿人?|[采採][写寫]|执笔|執筆|著者|編譯|[记記]者|通[讯訊][员員]|[实實][习習]生|特派[员員]
    |(?<![{CJK}])[图圖]?文(?=\s?[{_SLASHES}{_COLONS}{_DOTS}])|^(?=◎[{CJK}]{{2,3}}(?![{CJK}])))
    (?P<mark>[\s{_SLASHES}{_COLONS}{_DOTS}◎]*+)""",
    re.VERBOSE,
)
_EDITOR = re.compile(r"(?:[责責]任|值班|本文)?[编編][辑輯]|[责責][编編]")
_REPORTS = rf"[{_SLASHES}]|(?:[综綜]合|[摄攝]影)?[报報][道導]"
_PICTURE = r"[摄攝]|[编編]制|[制製绘繪][图圖]"
_END = re.compile(
    rf"""{_EDITOR.pattern}|{_REPORTS}|{_PICTURE}|[审審][核校]|校[对對]
    |(?:文章|信息|稿件)?[来來稿]源|出[处處]|[发發]自
    |(?:[发發][布佈表]|更新)?(?:[时時][间間]|日期|于)(?=\s?[{_COLONS}\d])
    |[点點][击擊]|[阅閱][读讀]|[浏瀏][览覽]|字[号號体體]|分享|[评評][论論]  # counters and tools
    |本[报報]|[实實见見][习習]  # the start of the next credit
    |(?<=\S\S\s)[^\s{_COLONS}]{{1,4}}[{_COLONS}]  # any other label
    |(?<=\s)[文图圖]\b(?!\s\w\b)
    |[()（）【】〔〕\[\]，。；]
    |(?<![A-Za-z\d])(?!(?<=[{CJK}])\d\d?(?:\t|$))\d  # a number, but not the end of 香港01""",
    re.VERBOSE,
)
_SPACED_NAME = re.compile(rf"(?<![{CJK}])([{CJK}]) ([{CJK}])(?![{CJK}])")
_NEXT_PIECE = re.compile(r"(?<![、,])\t(?![、,])")
_BETWEEN_NAMES = re.compile(rf"\s?[、,]\s?|(?<=[{CJK}]) ")
_NAME = re.compile(rf"[{CJK}]{{2,4}}|[{CJK}]{{1,8}}(?:[·•・][{CJK}]{{1,8}})+")
_PEN_NAME = re.compile(r"\w{2,12}|[A-Za-z][\w.'-]*(?: [A-Z][\w.'-]*){1,3}")
_OUTLET = re.compile(r"..[报報社网網台刊]$")
_BRACKETED = re.compile(r"[(（【〔\[]([^()（）【】〔〕\[\]]{3,80})[)）】〕\]]")
_KOREAN = re.compile(r"(?<!\w)([\uac00-\ud7af]{3})\s(?:기자|특파원)(?!\w)")
# Taiwanese credits often have no label, as in 生活中心／溫書庭報導 and 溫書庭／台北報導.
_REPORTED_BY = re.compile(
    rf"(?:^|(?<=[\d\t]\s)|(?<=[\t【]))(?:(?P<first>[{CJK}、 ]{{2,20}})[{_SLASHES}]\s?)?"
    rf"(?P<last>[{CJK}、 ]{{2,20}})報導(?![{CJK}])"
)
_DESK = re.compile(r"(?:中心|新聞|[組部網報社台室市縣])$")
# Between brackets, a place may follow the last name with no mark, as in （記者溫書庭台北9日電）.
_GLUED_PLACE = re.compile(
    rf"(?:(?<=記者[{CJK}]{{3}})|(?<=、[{CJK}]{{3}}))(?=[{CJK}]{{2,6}}(?:報導|\d+日專?電)$)"
)
_DATELINE = re.compile(r"[^，。]{0,20}?[记記]者[^，。]{2,20}?[报報][道導]|作者\s?[:：][^，。]+")


def names_in_line(text: str) -> list[str]:
    """Return the names that a line credits, as in 作者：张三 or 记者李四／台北报道."""
    return [*_credited(text, bare=False), *_KOREAN.findall(text)] or _unlabelled(text)


def names_in_prose(text: str) -> list[str]:
    """Return the names that a paragraph credits, as in 本报讯（记者 张三）."""
    names = []
    for credit in _BRACKETED.findall(text):
        names += list(_credited(_GLUED_PLACE.sub("／", credit), bare=True)) or _unlabelled(credit)
    dateline = _DATELINE.match(text)
    return names or (names_in_line(dateline[0]) if dateline else [])


def is_editor(name: str, text: str) -> bool:
    """Return True if a line credits *name* as an editor."""
    return any(
        part.lstrip(f" \t{_COLONS}{_SLASHES}").startswith(name) for part in _EDITOR.split(text)[1:]
    )


def _unlabelled(text: str) -> list[str]:
    """Return the names in a credit that only the word 報導, "reported", marks as one."""
    if "報導" not in text or not (credit := _REPORTED_BY.search(text)):
        return []
    first, last = credit.group("first", "last")
    if first and not _DESK.search(first.strip()):  # The last part is then a place.
        names = re.split("[、 ]+", first.strip())
        return [name for name in names if 1 < len(name) <= USUAL_NAME]
    names = re.split("[、 ]+", last.strip()) if first or last.endswith(" ") else []
    return [name for name in names if len(name) == USUAL_NAME and not _DESK.search(name)]


def _credited(text: str, *, bare: bool) -> Iterator[str]:
    """Yield the names after each label.

    记者 may also start a phrase, so a label needs a space or a mark after it unless *bare* is true.
    """
    _, *pieces = _LABEL.split(text)
    for mark, rest in zip(pieces[::2], pieces[1::2], strict=True):
        end = _END.search(rest)
        ending = end[0] if end else ""
        if mark or bare or re.match(_REPORTS, ending):
            credit = rest[: end.start()] if end else rest
            names = list(_names(credit, is_labelled=bool(mark.strip())))
            yield from names[:-1] if _last_is_no_writer(names, ending) else names


def _last_is_no_writer(names: list[str], ending: str) -> bool:
    """Return True if the last name is a photographer (张三 李四摄) or a place (張三 台北報導)."""
    if re.fullmatch(_PICTURE, ending):
        return True
    if len(names) < 2 or ending not in ("報導", "报道"):
        return False
    return len(names[-1]) != USUAL_NAME if ending == "報導" else _is_place(names[-1])


def _is_place(word: str) -> bool:
    return len(word) > USUAL_NAME or word in _CITIES


def _names(credit: str, *, is_labelled: bool) -> Iterator[str]:
    """Yield the names at the start of *credit*. A pen name counts only after a clear label."""
    credit = _NEXT_PIECE.split(credit.strip(), maxsplit=1)[0]
    for index, name in enumerate(_BETWEEN_NAMES.split(_SPACED_NAME.sub(r"\1\2", credit))):
        if not (_NAME.fullmatch(name) or (is_labelled and not index and _PEN_NAME.fullmatch(name))):
            return
        if not _OUTLET.search(name):
            yield name
