"""The words of pages that stand in for a story. All patterns are for text in lower case."""

import re
from functools import cache

_LONGEST_HEADING = 120
_SITE_SEPARATOR = re.compile(r"\s[-–—·•]\s|[-–—](?![a-z])|[|_]")
_CLAUSE_END = re.compile(r"[:：，。!！?？…()（）¡¿،؟]|[,.](?!\d)")
_QUOTED = re.compile('["“„«「][^"“”«»「」]{12,}["“”»」]')

_POLITE_WORDS = (
    "oops|whoops|sorry|please|error|http|40[34]|410|429|451|50[023]|the|this|that|we|we're|are"
    "|fehler|erreur|ошибка|抱歉|很抱歉|对不起|對不起|出错了|错误"
)
_ASKED_FOR_ZH = "[您你][所要]?(?:访问|訪問|查看|浏览|瀏覽|请求|找)的|[该該此]"
_PAGE_ZH = f"(?:{_ASKED_FOR_ZH})?(?:[页頁]面|网页|網頁|文章|[内內]容)"

# Each of the following tables matches a whole clause of a heading, so that a headline such as
# "Missing climber not found" is not taken for a notice.
_NOT_FOUND = (
    "404|404 error|(?:page |file |article |content |story )?not found|nothing (?:was )?found",
    r"(?:page|article|story) (?:\w+ ){0,5}(?:can't|cannot|could not|couldn't) be found",
    r"(?:page|article|story) (?:\w+ ){0,5}(?:does(?:n't| not) exist|no longer exists)",
    r"(?:page|article|story) (?:\w+ ){0,5}(?:no longer |not |isn't |un)available",
    "(?:can't|cannot|couldn't|could not) (?:seem to )?find (?:that|the|this) page.*",
    "seite (?:wurde )?nicht gefunden|page (?:introuvable|non trouvée)",
    "p[aá]gina n(?:o|ão) encontrada|pagina (?:non trovata|niet gevonden)",
    "nie znaleziono strony|strona nie (?:istnieje|została znaleziona)",
    "sayfa bulunamadı|halaman tidak ditemukan|không tìm thấy trang|الصفحة غير موجودة|ไม่พบหน้า.*",
    "страница не найдена|сторінку не знайдено|ошибка 404",
    _PAGE_ZH + "(?:不存在|未找到|没有?找到|找不到|不见了|走丢了).{0,12}",
    _PAGE_ZH + "已(?:被?(?:发布者)?[删刪]除|失效|过期).{0,12}",
    "(?:找不到|未找到|没有找到)(?:[该該此]|您要的)?(?:[页頁]面|网页|網頁)|404(?:页面|错误)",
    "(?:お探しの)?(?:ページ|記事)[がは]見つかりません(?:でした)?|페이지를 찾을 수 없습니다",
)
_BOT_CHECK = (
    "403|forbidden|access (?:to this page has been )?denied|too many requests|request blocked",
    "just a moment|one more step|attention required|security (?:check|verification)",
    "pardon our interruption|checking (?:your browser|if the site).*|you have been blocked",
    "(?:verify|verifying|confirm|prove) (?:that )?you(?: are|'re) (?:not )?(?:a )?"
    "(?:human|robot|person|bot)|you (?:a )?(?:human|robot)|(?:human|bot) verification",
    "captcha|robot check|verification required|(?:disable|turn off) (?:any |your )?ad ?blocker",
    "zugriff verweigert|(?:nur )?einen moment(?: bitte)?|sicherheits(?:über)?prüfung",
    "sind sie ein (?:mensch|roboter)|accès refusé|un instant|vérification de sécurité",
    "acceso denegado|un momento|verificación de seguridad|acesso negado|um momento",
    "verificação de segurança|accesso negato|verifica di sicurezza|toegang geweigerd|even geduld",
    "odmowa dostępu|erişim (?:engellendi|reddedildi)|güvenlik (?:kontrolü|doğrulaması)",
    "akses ditolak|tunggu sebentar|truy cập bị từ chối|تم رفض الوصول|التحقق الأمني",
    "доступ (?:запрещ[её]н|ограничен|заборонено)|в[ыи] не робот|один момент",
    "проверка (?:браузера|безопасности)|перевірка (?:браузера|безпеки)",
    "(?:[请請]完成|请进行)?(?:安全|人机|人機|访问|滑动)(?:验证|驗證)|[请請]稍[候等]",
    "(?:访问|环境)(?:异常|受限|被拒绝|过于频繁)|アクセスが(?:拒否|制限)されました",
    "しばらくお待ちください|접근이 (?:거부|차단)되었습니다|보안 확인|잠시만 기다리십시오",
)
_OUTAGE = (
    "(?:service |site |website )?temporarily unavailable|service unavailable|bad gateway",
    "internal server error|gateway time-?out|something went wrong|technical difficulties",
    "unavailable (?:for legal reasons|in your (?:region|country|location))",
    "(?:site |website )?(?:is )?(?:site |scheduled |down for |under )maintenance|maintenance mode",
    "(?:we'll |we will |will )?be (?:right )?back(?: soon| shortly)?|back (?:soon|shortly)",
    "wartungs(?:arbeiten|modus)|wir sind (?:gleich|bald) (?:wieder da|zurück)",
    "(?:site )?en maintenance|maintenance en cours|service (?:temporairement )?indisponible",
    "(?:sitio |estamos )?en mantenimiento|servicio no disponible|volvemos (?:pronto|enseguida)",
    "(?:site |estamos )?em manutenção|(?:sito )?in manutenzione|(?:site )?in onderhoud",
    "przerwa techniczna|prace (?:techniczne|serwisowe)|bakım(?:dayız| çalışması)",
    "(?:sedang )?dalam (?:pemeliharaan|perbaikan)|(?:website )?đang bảo trì|ปิดปรับปรุง.*",
    "(?:ведутся )?технические работы|технічні роботи",
    "сайт (?:временно|тимчасово) недоступ(?:ен|ний)",
    "الموقع (?:تحت|قيد) الصيانة",
    "(?:系[统統]|[网網]站)(?:正在)?(?:升[级級])?(?:[维維][护護]|升[级級])中",
    "(?:ただいま|只今|現在)?メンテナンス中(?:です)?",
    "(?:서비스|시스템|서버) 점검 ?(?:중(?:입니다)?|안내)",
)
_LOGIN_OR_CONSENT = (
    "(?:sign|log) ?in(?: to continue)?|(?:用户|用戶|会员|會員)(?:登录|登入)",
    r"before you continue(?: to \w+)?|value your privacy|your privacy(?: choices| matters)?",
    "cookie (?:consent|settings)|(?:we )?use cookies|bevor sie (?:fortfahren|.* weitergehen)",
    "(?:cookie|datenschutz) ?einstellungen|avant de continuer|antes de continuar",
    "prima di continuare|voordat je (?:verdergaat|doorgaat)|cookiemuur|прежде чем продолжить",
)
_NO_SCRIPTS = (
    "your browser does(?:n't| not) support javascript|you need to enable javascript.*",
    "(?:enable|turn on) (?:javascript|js|cookies).*|javascript is (?:disabled|required)",
)
_HEADINGS = "|".join([*_NOT_FOUND, *_BOT_CHECK, *_OUTAGE, *_LOGIN_OR_CONSENT, *_NO_SCRIPTS])

# A notice mentions these things, but so may a story.
_ADVICE = (
    r"your (?:browser|request|network|ip|connection|account)|(?:this|the) (?:page|url)|javascript"
    r"|home ?page|try again|captcha|cookies|search box|startseite|page d'accueil|главную"
    r"|[页頁]面|首[页頁]|浏览器|瀏覽器|验证码|ページ|페이지"
)
# Here a site speaks to its visitor, which a story does only in quotation marks.
_APPEALS = (
    "(?:we|our partners|this (?:web)?site) uses? cookies|please (?:try again|check back|come back)",
    "you(?: are|'re) (?:not a (?:ro)?bot|(?:a )?human)",
    "(?:from|of) your (?:computer )?(?:network|ip)",
    "enable (?:javascript|js) and cookies|we(?:'ll| will| should) be back|checking your browser",
    r"wir (?:\w+ ){0,4}(?:verwenden|nutzen) cookies",
    r"versuchen sie es (?:\w+ ){0,3}(?:später|erneut)|sie kein roboter",
    r"nous (?:\w+ ){0,3}utilisons des cookies|veuillez réessayer|n'êtes pas un robot",
    "(?:utilizamos|usamos) cookies|(?:inténtelo|inténtalo|vuelva a intentarlo) .{0,12}más tarde",
    "no (?:eres|es) un robot|tente novamente|você não é um robô|utilizziamo (?:i )?cookie",
    "riprova più tardi|non sei un robot|(?:wij|we) gebruiken cookies|probeer het later",
    "używamy (?:plików )?cookie|spróbuj ponownie|nie jesteś robotem|tekrar deneyin",
    "çerez(?:ler|leri)? kullanıyoruz|robot olmadığınızı|silakan coba lagi|vui lòng thử lại",
    "мы используем (?:файлы )?(?:cookie|куки)|(?:попробуйте|спробуйте) .{0,16}(?:позже|пізніше)",
    "в[ыи] не робот|يرجى المحاولة|لست روبوت|कृपया .{0,20}प्रयास करें|กรุณาลองใหม่",
    "[请請]稍[后後](?:再|重)|我[们們]使用 ?cookie|您不是[机機]器人",
    "[请請](?:拖动|完成).{0,8}[验驗][证證]",
    "再度(?:お試し|アクセスして)ください|ロボットでは(?:ない|ありません)|다시 시도해 ?주|로봇이 아",
)
# An error page gives a reference that the visitor can quote to the site's support.
_REFERENCE = r"\b(?:ray|request|incident|support|event|trace) ?id\b|\breference\W+(?:id\W+)?\w*\d"
_STATUS = r"(?<![\w.,])(?:40[13]|429|50[0234]|52\d)(?![\w.,])"


def notice_clauses(heading: str) -> list[list[bool]]:
    """For each part of a *heading*, tell of each of its clauses whether it is that of a notice."""
    notice = _compiled(f"(?:(?:{_POLITE_WORDS}) )*(?:{_HEADINGS})")
    polite = _compiled(f"(?:(?:{_POLITE_WORDS}) ?)*")
    parts = []
    for part in _SITE_SEPARATOR.split(_normalized(heading[:_LONGEST_HEADING])):
        clauses = [clause.strip() for clause in _CLAUSE_END.split(part)]
        telling = [one for one in clauses if notice.fullmatch(one) or not polite.fullmatch(one)]
        parts.append([notice.fullmatch(clause) is not None for clause in telling])
    return parts


def mentions_refusal(text: str) -> bool:
    """Return True if the words of a bot check or of "not found" stand anywhere in *text*."""
    refusals = "|".join([*_NOT_FOUND, *_BOT_CHECK, "enable (?:javascript|js) and cookies"])
    return _has(f"(?<![a-z0-9])(?:{refusals})(?![a-z0-9])", text)


def gives_advice(text: str) -> bool:
    return _has(_ADVICE, text)


def addresses_visitor(text: str) -> bool:
    """Return True for words such as "please try again", unless *text* only quotes them."""
    return _has("|".join(_APPEALS), without_quotations(text))


def has_error_code(heading: str, text: str) -> bool:
    """Return True for an HTTP status in a short *heading*, or for the ID of a request in *text*."""
    return (len(heading.split()) <= 3 and _has(_STATUS, heading)) or _has(_REFERENCE, text)


def without_quotations(text: str) -> str:
    """Return *text* in lower case without what it quotes. A story may quote any notice."""
    return _QUOTED.sub("", _normalized(text))


def _has(pattern: str, text: str) -> bool:
    return _compiled(pattern).search(_normalized(text)) is not None


def _normalized(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").split())


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Most pages need none of these patterns, so each is compiled on its first use."""
    return re.compile(pattern)
