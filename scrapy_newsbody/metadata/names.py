"""Read people's names from a byline, without its labels, job titles and dates."""

import re

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_BY = r"""by|von|par|por|di|door|av|af|przez|written\ by|words|text|authors?|autor(?:in|en|a|es)?
    |auteur|autore|автор[ыи]?|текст|yazar|oleh|penulis|โดย"""
_CJK_BY = "作者|撰文|撰稿人?|采写|(?:本报|本報|实习|實習|见习|特约|首席)?(?:记者|記者)|通讯员|通訊員|实习生|筆者|著者|文(?=\\s?[/／:：|｜丨∕╱])"
_LABEL = re.compile(rf"^(?:(?:\w+\s)?by|{_BY})(?:\s?:\s?|\s)", re.IGNORECASE | re.VERBOSE)
BYLINE = re.compile(
    rf"""(?:^|(?<=[\t|·•,\d])\s?|(?:posted|published|written|story|reported|geschrieben|verfasst
    |veröffentlicht|écrit|publié|escrito|publicado)\s)(?:{_BY})(?:\s?:\s?|\s)(?P<names>.+)""",
    re.IGNORECASE | re.VERBOSE,
)
CJK_BYLINE = re.compile(rf"(?<!摄影)(?<!攝影)(?<!工)(?:{_CJK_BY})(?P<mark>[\s/／:：|｜丨∕╱]*)")
_CJK_END = re.compile(
    r"(?:责任|責任|值班|本文)?(?:编辑|編輯)|责编|責編|[来來稿]源|出[处處]|(?:发布|發布|发表|更新)?(?:时间|時間|日期)"
    r"|[点點][击擊]|[阅閱][读讀]|浏览|瀏覽|字[号號体體]|[审審][核校]|校[对對]|[摄攝]影|分享|[评評][论論]"
    r"|[报報][道導]|[图圖]\s?[/／:：]|[^\s:：]{1,4}[:：]|[/／∕╱)）】〕\]|｜，。；(（【\[\d]"
)
_CJK_NAME = re.compile(rf"[{_CJK}]{{2,4}}(?:[·•][{_CJK}]{{1,6}})*|[A-Za-z]\w+(?: [A-Z]\w+)*")
_HAS_CJK = re.compile(f"[{_CJK}]")

_SEPARATOR = re.compile(
    r"[,;、，；](?!\s?[JS]r\b)|\s(?:and|AND|und|et|og|och|en|y|e|i|и|і|ve|dan|with|[&+/])\s|\s?\|\s?"
)
_ASIDE = re.compile(r"[(（\[][^()（）\[\]]*[)）\]]|\S+@\S+|(?<!\S)@\S+|https?:\S+")
_END = re.compile(
    r"\s(?:[-–—·•»]|on|in|am|at|for|für|le|el|(?i:updated|published|posted|last|(?:edited|reviewed|photos?) by))(?:\s|:|$)"
)
_ROLE = re.compile(
    r"""\b(?:writers?|editors?|reporters?|correspondents?|contributors?|columnists?|journalist\w*
    |redakteur\w*|korrespondent\w*|producer|analyst|photographer|director|manager|founder|ceo
    |ph\.?d|m\.?d)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_NOBODY = re.compile(
    r"admin\w*|unknown|anonymous|none|null|undefined|user|guest|authors?|staff|by|佚名|未知|不详|匿名|本站|管理员|原创",
    re.IGNORECASE,
)

MOST_WORDS = 5
LONGEST_NAME = 60


def split_names(text: str) -> list[str]:
    """Return the names in text that is known to name authors."""
    if _HAS_CJK.search(text) and (names := cjk_names(text)):
        return names
    text = _LABEL.sub("", _ASIDE.sub(" ", text).strip())
    parts = _SEPARATOR.split(_END.split(text, maxsplit=1)[0])
    names = (" ".join(part.split()).strip(" :-–—·•*") for part in parts)
    return [name for name in names if _is_name(name)]


def cjk_names(text: str) -> list[str]:
    """Return the names that follow labels such as 作者 and 记者."""
    names = []
    labels = list(CJK_BYLINE.finditer(text))
    for label, stop in zip(labels, [*map(re.Match.start, labels[1:]), len(text)], strict=False):
        credit = _CJK_END.split(text[label.end() : stop], maxsplit=1)[0].strip()
        credit = re.sub(rf"(?<![{_CJK}])([{_CJK}])\s([{_CJK}])(?![{_CJK}])", r"\1\2", credit)
        for part in re.split(rf"[、,\t]|(?<=[{_CJK}])\s", credit):
            if not _CJK_NAME.fullmatch(part.strip()):
                break
            names.append(part.strip())
    return [name for name in names if _is_name(name)]


def _is_name(text: str) -> bool:
    return (
        1 < len(text) <= LONGEST_NAME
        and text.count(" ") < MOST_WORDS
        and text[0].isalpha()
        and not re.search(r"\d{3}|\b\d|[:：<>{}=?!]", text)
        and not _ROLE.search(text)
        and not _NOBODY.fullmatch(text)
    )
