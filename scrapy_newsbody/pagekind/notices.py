"""Pages that stand in for the one asked for: "not found", bot checks, consent walls."""

import re
from collections.abc import Iterator

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Mask
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.characters import PROSE_SIZE
from scrapy_newsbody.stages.clusters.headline import Headline

# A notice is short. A longer text under such a heading is an article about the subject.
LARGEST_NOTICE = 1200
MOST_BARE_PARAGRAPHS = 2
_LONGEST_HEADING = 120

_SITE_SEPARATOR = re.compile(r"\s[-–—·•]\s|[-–—](?![a-z])|[|_]")
_CLAUSE_END = re.compile(r"[:：，。!！?？…()（）]|[,.](?!\d)")
_FILLER = (
    "oops|whoops|sorry|please|error|http|40[34]|410|429|451|50[023]|the|this|that|we|we're|are"
    "|fehler|erreur|ошибка|抱歉|很抱歉|对不起|對不起|出错了|错误"
)
_ASKED_FOR_ZH = "[您你][所要]?(?:访问|訪問|查看|浏览|瀏覽|请求|找)的|[该該此]"
_PAGE_ZH = f"(?:{_ASKED_FOR_ZH})?(?:[页頁]面|网页|網頁|文章|[内內]容)"
# A whole clause of the heading must match: "Missing climber not found" is news.
_NOTICES = (
    "404|404 error|forbidden|(?:page |file |article |content |story )?not found",
    r"(?:page|article|story) (?:\w+ ){0,5}(?:can't|cannot|could not|couldn't) be found",
    r"(?:page|article|story) (?:\w+ ){0,5}(?:does(?:n't| not) exist|no longer exists)",
    r"(?:page|article|story) (?:\w+ ){0,5}(?:no longer |not |isn't |un)available",
    "(?:can't|cannot|couldn't|could not) (?:seem to )?find (?:that|the|this) page.*",
    "nothing (?:was )?found|access (?:to this page has been )?denied|too many requests",
    "service (?:temporarily )?unavailable|bad gateway|internal server error",
    "unavailable (?:for legal reasons|in your (?:region|country|location))",
    "(?:site |down for |under )maintenance|we'll be (?:right )?back(?: soon| shortly)?",
    "(?:sign|log) ?in(?: to continue)?|(?:用户|用戶|会员|會員)(?:登录|登入)",
    "just a moment|one more step|attention required|security (?:check|verification)",
    "pardon our interruption|checking (?:your browser|if the site).*|you have been blocked",
    "(?:verify|verifying|confirm|prove) (?:that )?you(?: are|'re) (?:not )?(?:a )?(?:human|robot)",
    "you (?:a )?(?:human|robot)|(?:human|bot) verification|captcha|robot check",
    "your browser does(?:n't| not) support javascript|you need to enable javascript.*",
    "(?:enable|turn on) (?:javascript|js|cookies).*|javascript is (?:disabled|required)",
    r"before you continue(?: to \w+)?|value your privacy|cookie (?:consent|settings)",
    "seite (?:wurde )?nicht gefunden|zugriff verweigert|einen moment bitte",
    "page (?:introuvable|non trouvée)|accès refusé|p[aá]gina n(?:o|ão) encontrada|acceso denegado",
    "pagina (?:non trovata|niet gevonden)|sayfa bulunamadı|halaman tidak ditemukan",
    "nie znaleziono strony|strona nie (?:istnieje|została znaleziona)",
    "không tìm thấy trang|الصفحة غير موجودة|ไม่พบหน้า.*",
    "страница не найдена|сторінку не знайдено|ошибка 404|доступ запрещ[её]н|вы не робот",
    _PAGE_ZH + "(?:不存在|未找到|没有?找到|找不到|不见了|走丢了).{0,12}",
    _PAGE_ZH + "已(?:被?(?:发布者)?[删刪]除|失效|过期).{0,12}",
    "(?:找不到|未找到|没有找到)(?:[该該此]|您要的)?(?:[页頁]面|网页|網頁)|404(?:页面|错误)",
    "(?:[请請]完成|请进行)?(?:安全|人机|人機|访问|滑动)(?:验证|驗證)",
    "(?:访问|环境)(?:异常|受限|被拒绝|过于频繁)",
    "(?:お探しの)?(?:ページ|記事)[がは]見つかりません(?:でした)?|페이지를 찾을 수 없습니다",
)
_NOTICE = re.compile(f"(?:(?:{_FILLER}) )*(?:{'|'.join(_NOTICES)})")


_FILLERS = re.compile(f"(?:(?:{_FILLER}) ?)*")
# How a notice speaks to its reader.
_ADVICE = re.compile(
    r"your (?:browser|request|network|ip|connection|account)|(?:this|the) (?:page|url)|javascript"
    r"|home ?page|try again|captcha|cookies|search box|startseite|page d'accueil|главную"
    r"|[页頁]面|首[页頁]|浏览器|瀏覽器|验证码|ページ|페이지"
)
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


def is_notice(blocks: Blocks, headline: Headline, body: Mask) -> bool:
    """Tell whether a page with this *body* is a notice. A heading alone never says so."""
    if not 0 < blocks.plain_sizes[body].sum() <= LARGEST_NOTICE:
        return False
    headings = [clauses for clauses in _headings(blocks, headline, body) if any(clauses)]
    if not headings:
        return False
    text = " ".join(map(blocks.text, body.nonzero()[0].tolist()))
    is_wholly_headed = any(map(all, headings))
    gives_advice = _ADVICE.search(text.lower()) is not None
    # A story runs to several paragraphs, or is dated.
    paragraphs = (body & (blocks.plain_sizes >= PROSE_SIZE)).sum()
    is_bare = paragraphs <= MOST_BARE_PARAGRAPHS and not _is_dated(blocks, headline, body)
    return is_wholly_headed + gives_advice + is_bare >= 2


def _headings(blocks: Blocks, headline: Headline, body: Mask) -> Iterator[list[bool]]:
    """For each heading of the page, tell of each clause whether it is a notice's."""
    # A notice in a site's frame may have the site's title, and a heading or first line of its own.
    first = int(body.argmax())
    own = [n for n in (first - 1, first) if n >= 0 and tags.HEADING[blocks.tags[n]]]
    if headline.block is not None:
        own.append(headline.block)
    elif body.sum() == 1:  # under a headline, a single line is a news flash
        own.append(first)
    for heading in headline.declared.title, *map(blocks.text, own):
        heading = " ".join(heading[:_LONGEST_HEADING].lower().replace("’", "'").split())
        for part in _SITE_SEPARATOR.split(heading):
            clauses = [clause.strip() for clause in _CLAUSE_END.split(part)]
            telling = [c for c in clauses if _NOTICE.fullmatch(c) or not _FILLERS.fullmatch(c)]
            yield [_NOTICE.fullmatch(clause) is not None for clause in telling]


def _is_dated(blocks: Blocks, headline: Headline, body: Mask) -> bool:
    claims = headline.declared.claims
    if claims.dated or claims.linked_article:
        return True
    top = int(body.argmax())
    between = range(top if headline.block is None else headline.block + 1, top)
    dateline = [top] if blocks.plain_sizes[top] < PROSE_SIZE else []
    return any(_DATE.search(blocks.text(block)) for block in [*between, *dateline])
