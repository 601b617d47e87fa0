"""Pages that stand in for the one asked for: "not found", bot checks, consent walls."""

import re

from scrapy_newsbody.extraction.blocks import Blocks
from scrapy_newsbody.extraction.headline import Headline

# A notice is short. A longer text under such a heading is an article about the subject.
LARGEST_NOTICE = 1200
_LONGEST_HEADING = 120

_PARTS = re.compile(r"\s[-–—·•]\s|[-–—](?![a-z])|[|_:：,，.。!！?？…()（）]")
_FILLER = (
    r"(?:(?:oops|sorry|please|error|http|40[34]|410|429|50[023]|the|this|that|we|we're|are) )*"
)
# A whole part of the heading must match: "Missing climber not found" is news.
_NOTICE = re.compile(
    _FILLER
    + r"""(?:
    404|404\ error|forbidden|(?:page\ |file\ |article\ |content\ |story\ )?not\ found
    |(?:page|article|story)\ (?:\w+\ ){0,5}
        (?:(?:can't|cannot|could\ not|couldn't)\ be\ found|does(?:n't|\ not)\ exist
        |(?:no\ longer|not|isn't)\ available|unavailable|no\ longer\ exists)
    |(?:can't|cannot|couldn't|could\ not)\ (?:seem\ to\ )?find\ (?:that|the|this)\ page.*
    |nothing\ (?:was\ )?found|access\ (?:to\ this\ page\ has\ been\ )?denied|too\ many\ requests
    |service\ (?:temporarily\ )?unavailable|bad\ gateway|internal\ server\ error
    |just\ a\ moment|one\ more\ step|attention\ required|security\ (?:check|verification)
    |pardon\ our\ interruption|checking\ (?:your\ browser|if\ the\ site).*|you\ have\ been\ blocked
    |(?:verify(?:ing)?|confirm|prove)\ (?:that\ )?you(?:\ are|'re)\ (?:not\ )?(?:a\ )?(?:human|person|robot|bot)
    |you\ (?:a\ )?(?:human|robot)|(?:human|bot)\ verification|captcha|robot\ check
    |(?:enable|turn\ on)\ (?:javascript|js|cookies).*|javascript\ is\ (?:disabled|required|not\ available)
    |before\ you\ continue(?:\ to\ \w+)?|value\ your\ privacy|cookie\ (?:consent|settings)
    |(?:seite\ )(?:wurde\ )?nicht\ gefunden|zugriff\ verweigert|einen\ moment\ bitte
    |page\ (?:introuvable|non\ trouvée)|accès\ refusé|p[aá]gina\ (?:no|não)\ encontrada|acceso\ denegado
    |pagina\ (?:non\ trovata|niet\ gevonden)|nie\ znaleziono\ strony|strona\ nie\ (?:istnieje|została\ znaleziona)
    |sayfa\ bulunamadı|halaman\ tidak\ ditemukan|không\ tìm\ thấy\ trang|الصفحة\ غير\ موجودة|ไม่พบหน้า.*
    |страница\ не\ найдена|сторінку\ не\ знайдено|ошибка\ 404|доступ\ запрещ[её]н|вы\ не\ робот
    |(?:[您你](?:所|要)?(?:访问|訪問|查看|浏览|瀏覽|请求|找)的|该|該|此)?(?:页面|頁面|网页|網頁|文章|内容|內容)
        (?:不存在|未找到|没有?找到|找不到|不见了|走丢了|已被?(?:发布者)?[删刪]除|已失效|已过期).{0,12}
    |(?:找不到|未找到|没有找到)(?:该|該|此|您要的)?(?:页面|頁面|网页|網頁)|404(?:页面|错误)
    |(?:请完成|請完成|请进行)?(?:安全|人机|人機|访问|滑动)(?:验证|驗證)|(?:访问|环境)(?:异常|受限|被拒绝|过于频繁)
    |(?:お探しの)?(?:ページ|記事)[がは]見つかりません(?:でした)?|페이지를\ 찾을\ 수\ 없습니다
    )""",
    re.VERBOSE,
)


def is_notice(blocks: Blocks, headline: Headline, size: float) -> bool:
    """Tell whether a page whose body has this *size* is headed as a notice."""
    if size > LARGEST_NOTICE:
        return False
    headings = [headline.declared.title]
    if headline.block is not None:
        headings.append(blocks.text(headline.block))
    for heading in headings:
        heading = " ".join(heading[:_LONGEST_HEADING].lower().replace("’", "'").split())
        if any(_NOTICE.fullmatch(part.strip()) for part in _PARTS.split(heading)):
            return True
    return False
