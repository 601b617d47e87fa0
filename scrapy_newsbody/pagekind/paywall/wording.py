"""The words with which a paywall stops a reader."""

import re
from functools import cache

from scrapy_newsbody.pagekind.notices.wording import without_quotations

_PIECE = "(?:full |premium |exclusive |entire |whole )?(?:article|story|content|post|report)"
_READ_ON = (
    "(?:(?:continue|keep|carry on|finish) reading|read on"
    f"|(?:read|unlock|access|view) (?:the rest|the full (?:article|story)|this {_PIECE}))"
)
_JOIN = "subscribe|subscription|(?:sign|log) ?in|register|become a member|upgrade"
_ONLY = "(?:only |exclusively )?"

# A pattern is tried only on text that has one of the stems in its key, which is far quicker.
_DEMANDS = {
    "subscri|members|reading|to read|unlock": (
        rf"(?:{_JOIN})[^.!?]{{0,40}} to {_READ_ON}|to {_READ_ON}[^.!?]{{0,40}}\b(?:{_JOIN})",
        "(?:continue|keep) reading (?:with|by|for)[^.!?]{0,30}(?:subscri|member|trial)",
        f"th(?:is|e rest of this) {_PIECE} is {_ONLY}(?:available |reserved |exclusive )?{_ONLY}"
        r"(?:for|to) (?:\w+ ){0,2}(?:subscribers|members)",
        r"subscribers[^.!?]{0,30} can (?:view|read) this|subscribe (?:now )?to continue\W*$",
    ),
    "reached": ("you(?:'ve| have) reached (?:your|the)[^.!?]{0,30}(?:free|article limit)",),
    "lesen|abonnent": (
        r"weiterlesen mit\b|(?:registrieren|anmelden|abonnieren|testen) und weiterlesen",
        r"um weiter ?zu ?lesen|sie (?:möchten|wollen) (?:\w+ ){0,3}weiterlesen",
        "(?:artikel|inhalt|beitrag) (?:ist|steht) (?:nur|exklusiv) (?:für )?abonnent",
    ),
    "abonn|vous reste": (
        "(?:article|contenu|suite) (?:est )?réservée? (?:aux|à nos) abonnés",
        r"il vous reste [\d.,]+ ?% (?:de cet article )?à (?:lire|découvrir)",
        "abonnez-vous pour (?:lire|continuer)|pour (?:lire la suite|continuer)[^.!?]{0,30}abonn",
        "(?:dit artikel|denne artik+el(?:en)?)[^.!?]{0,25} (?:voor|for) abonne",
    ),
    "suscr|assin": (
        "suscr[ií]b[aei][st]e para (?:seguir|continuar) leyendo|assine para (?:continuar|ler)",
        "para (?:seguir|continuar) (?:leyendo|lendo|a ler)[^.!?]{0,40}(?:suscr|assin)",
        "(?:contenido|artículo|conteúdo|artigo) (?:es |é )?exclusivo para (?:suscript|assinant)",
    ),
    "abbona": (
        "(?:articolo|contenuto) (?:è )?riservato agli abbonati",
        "abbonati per (?:continuare a )?leggere",
    ),
    "prenum|subskry|előfiz": (
        "(?:artykuł|treść)[^.!?]{0,30} dla (?:prenumerator|subskrybent)",
        "prenum[^.!?]{0,30}för att läsa (?:vidare|hela)|(?:cikk|tartalom)[^.!?]{0,30} előfizet",
    ),
    "подпи|передплат": (
        "(?:материал|статья|текст)[^.!?]{0,30} (?:только подписчикам|по подписке)",
        "подпи[^.!?]{0,30}чтобы (?:продолжить чтение|дочитать|читать дальше)",
        "чтобы (?:продолжить чтение|дочитать|читать дальше)[^.!?]{0,30}подпи",
        "лише (?:для )?передплатник",
    ),
    "阅读|閱讀|全文|专享|專享|限定": (
        "(?:订阅|訂閱|付[费費]|购买|購買|[会會][员員]|登[录入])[^，。]{0,6}[后後即以，][^。]{0,4}"
        "(?:继续阅读|繼續閱讀|(?:阅读|閱讀|查看|解[锁鎖])(?:全文|完整|剩[余餘]))",
        "(?:付[费費]|订阅|訂閱)(?:阅读|閱讀|解[锁鎖])全文",
        "(?:本文|本篇|此文)[^，。]{0,8}(?:[会會][员員]|[订訂][户戶]|付[费費])[^，。]{0,4}(?:[专專]享|限定)",
    ),
    "有料|会員": (
        "この記事は[^。]{0,8}(?:有料|会員限定)|続きを(?:読む|お読み)[^。]{0,15}会員",
        "(?:会員登録|有料会員)[^。]{0,15}続きを",
    ),
    "전용": ("(?:유료|구독)[^.]{0,10}전용 (?:기사|콘텐츠)",),
    "مشترك": ("(?:المقال|المحتوى)[^.]{0,20}للمشتركين",),
}
_STEMS = {stem: stems for stems in _DEMANDS for stem in stems.split("|")}
_SELLING = re.compile(
    r"subscri|\babo\b|abonn|abbona|suscri|assina|prenum|подпис"
    r"|[订訂][阅閱]|[会會][员員]|有料|구독"
    r"|unlimited|cancel any|digital access|\b(?:log|sign) ?in\b|zugang|kündbar|\bplus\b|premium"
    r"|\d ?(?:€|euro|kr|zł|元|円)[^.]{0,12}(?:mona|mois|mes|woche|月)"
    r"|\d ?(?:per|a|/) ?(?:month|week)\b",
    re.IGNORECASE,
)


def find_demands(lines: list[str]) -> set[int]:
    """Return the indexes of the *lines* that ask the reader to pay, or to sign in, to read on."""
    lines = list(map(str.lower, lines))
    whole = " ".join(lines)
    return {
        index
        for stem in filter(whole.__contains__, _STEMS)
        for index, line in enumerate(lines)
        if stem in line and _pattern(_STEMS[stem]).search(without_quotations(line))
    }


def is_selling(text: str) -> bool:
    """Return True if *text* has the words of an offer, which a story may have too."""
    return _SELLING.search(text) is not None


@cache
def _pattern(stems: str) -> re.Pattern[str]:
    return re.compile("|".join(_DEMANDS[stems]))
