"""Words with a similar meaning, so that what is learned about one carries over to the others.

The words of an entry share part of their embedding. Chinese, Japanese, Korean and Thai are read
in overlapping pairs of characters, so only their most distinctive pairs are listed.
"""

from scrapy_newsbody.page import names

# The names that the package's rules rely on. `NAME_HINTS` adds less certain ones.
_SURE_NAMES = {
    "comments": names.COMMENTS,
    "caption": names.CAPTION,
    "media": names.GALLERY,
    "related": names.RELATED,
    "advert": names.ADVERT,
    "promotion": names.PROMOTION,
    "sharing": names.TOOLS,
    "byline": names.BYLINE,
    "legal": names.LEGAL,
    "consent": names.DIALOG,
}

NAME_HINTS = {
    "body": """articlebody storybody bodytext entry story prose richtext rte wysiwyg markdown
        paragraph fulltext artibody zoom zw zhengwen neirong nr artcontent trs editor ueditor
        texto cuerpo corpo contenido contenu inhalt tekst tresc txt""",
    "comments": """cmt cmts replies discussion kommentar comentario comentarios commentaire
        commentaires commenti komentarz reacties yorum pinglun pl liuyan tie livefyre coral""",
    "caption": """captions credits legende leyenda didascalia podpis photographer imgdesc
        picinfo pictext tushuo legenda epigrafe onderschrift bildtext bildetekst kuvateksti
        popisek""",
    "badge": "badge flag label kicker pill chip topline overline eyebrow",
    "ticker": "live liveblog ticker liveticker timeline livefeed",
    "post": "tweet twitter instagram bluesky mastodon threads",
    "notes": "footnote footnotes endnotes",
    "media": "slide player video audio podcast",
    "related": """recommendation recommendations recirc readmore teasers outbrain taboola
        similar yarpp relacionadas relacionados correlati verwandte xgyd xgxw xiangguan tuijian
        tj hot rank""",
    "advert": "adslot dfp gpt publicidad publicidade pub reklama gg guanggao mpu adsbygoogle",
    "promotion": """subscription promotion pitch offer cta paywall donate donation membership
        piano upsell abo register login download app""",
    "sharing": """shares social sharedaddy addthis sharethis bdsharebuttonbox bshare fenxiang
        fx follow toolbar tools print like vote rating""",
    "byline": """autor auteur autore writer dateline date timestamp published updated datum
        fecha meta source laiyuan ly zrbj zebian bianji edit tagline signature signoff
        boilerplate""",
    "tags": """tags tag hashtags keywords topics categories breadcrumbs crumb crumbs pagination
        pager""",
    "legal": "disclosure statement declare shengming mzsm banquan legal foot ft",
    "consent": "onetrust didomi overlay",
    "side": "sidebar aside rail widget side nav menu navigation",
    "lead": """lead lede intro standfirst dek deck chapo vorspann entradilla summary zhaiyao
        daoyu subheadline subline subtitle subtitulo sottotitolo sommario bajada ingress
        perex excerpt abstract synopsis tldr takeaways""",
    "quote": "pullquote pull exergue sumario destacado olho zitat citaat",
    "box": "infobox factbox boxout callout infokasten encadre fakta faktaboks vrezka",
}
NAME_CUES = {
    kind: " ".join([*sorted(_SURE_NAMES.get(kind, ())), hints])
    for kind, hints in NAME_HINTS.items()
}

WORD_CUES = {
    "advert": """advertisement advert sponsored anzeige werbung publicité publicidad
        publicidade pubblicità advertentie annons annonse reklame reklama reklam mainos реклама
        διαφήμιση إعلان विज्ञापन iklan 广告 廣告 広告 광고 annonce hirdetés publicitate oglas
        تبلیغات פרסומת বিজ্ঞাপন quảng ฆษ""",
    "further": """related recommended lesen lire aussi lea también leia também leggi lees läs
        læs lue czytaj zobacz přečtěte читайте читай також διαβάστε ayrıca baca اقرأ أيضا पढ़ें
        相关 相關 延伸 推荐 推薦 阅读 閱讀 热门 熱門 往期 関連 관련 read weiterlesen lesetipp
        interessant siehe voir leer interesar mirá relacionada relacionadas veja saiba confira
        interessarti correlati guarda bekijk katso polecamy sprawdź čtěte související olvassa
        kapcsolódó ajánljuk citește citiți vezi pročitajte pogledajte povezano δείτε смотрите
        подробнее дивіться прочетете вижте ilgili okuyun إقرأ أيضاً المزيد طالع شاهد بخوانید
        مرتبط קראו পড়ুন simak terkait selengkapnya tonton xem đọc 更多 続き 더보 อ่""",
    "subscribe": """subscribe subscriber subscribers subscription newsletter newsletters inbox
        abonnieren abo abonnement abonnez abonnés suscríbete suscriptores assine assinantes
        iscriviti abbonati abonneer prenumerera подпишитесь подписывайтесь підписуйтесь abone
        اشترك 订阅 訂閱 会员 購読 구독 donate donation membership spende unterstützen inscrivez
        soutenez suscribite apoya apoie abbonamento nieuwsbrief abonnee nyhetsbrev nyhedsbrev
        tilmeld tilaa uutiskirjeemme zapisz odebírejte iratkozzon hírlevelünkre támogassa
        abonează pretplatite εγγραφείτε поддержите підтримайте підпишіться абонирайте
        bültenimize نشرتنا خبرنامه הירשמו berlangganan 會員 登録 후원 제보 投稿""",
    "follow": """follow folgen suivez síguenos siga seguici volg följ telegram whatsapp
        instagram facebook twitter 扫码 扫描 维码 掃描 微信 众号 户端 下载 下載 følg seuraa
        obserwuj sledujte kövessen urmărește pratite ακολουθήστε стежте последвайте takip
        تابعونا تابعوا עקבו फॉलो ফলো ikuti únete youtube viber tiktok 追蹤 按讚 ォロ""",
    "share": """share teilen partager compartir compartilhar condividi delen dela udostępnij
        поделиться paylaş bagikan شارك 分享 收藏 打印 列印 点赞 공유""",
    "comments": """comments comment reply kommentare kommentar antworten commentaires répondre
        comentarios comentários responder commenti rispondi reacties komentarze odpowiedz
        комментарии ответить σχόλια yorum yorumlar تعليقات 评论 評論 回复 回覆 留言 跟帖 댓글""",
    "picture": """photo photograph foto fotos bild image imagen imagem crédit crédito credit
        getty shutterstock istock unsplash illustration фото φωτογραφία zdjęcie fot fotoğraf
        الصورة 图片 圖片 供图 料图 图为 圖為 摄影 攝影 翻攝 意圖 写真 撮影 사진 photos pictured
        screenshot symbolbild archivfoto fotografía cortesía reprodução divulgação immagine
        beeld arkivbild arkivfoto kuva ilustracyjne ilustrační fotó kép ilustracija φωτ
        иллюстрация скриншот ілюстративне снимка görsel تصوير صورة أرشيفية عکس צילום फोटो
        तस्वीर ছবি ilustrasi ảnh 截图 截圖 画像 캡처 ภา""",
    "rights": """© copyright reserved vorbehalten réservés reservados riservata riproduzione
        zastrzeżone защищены перепечатка محفوظة 版权 版權 转载 轉載 授权 授權 侵权 転載 무단
        전재 ⓒ voorbehouden förbehållna vyhrazena fenntartva rezervate захищені запазени
        saklıdır שמורות 無断 재배""",
    "disclaimer": """disclaimer affiliate disclosure haftungsausschluss 声明 聲明 免责 免責
        仅供 僅供 仅代 僅代 本网 本網 本站 本文 立场 立場 存储 观点 觀點 平台 上传 真实 真實
        自行 核实 核實 参考 參考 不构 不構 liability warranty views opinions platform""",
    "editor": """editing edited redaktion rédaction redacción redazione редактор 责任 責任 编辑
        編輯 责编 責編 校对 审核 监制 一审 二审 三审 編集 editor edición edição editör
        επιμέλεια تحرير संपादन oprac 核稿 편집""",
    "source": """source quelle fuente fonte bron källa źródło источник πηγή kaynak المصدر 来源
        來源 出处 kilde lähde zdroj forrás sursa izvor джерело източник منبع מקור সূত্র sumber
        nguồn""",
    "author": """author autor autorin auteur autore автор yazar 作者 记者 記者 通讯 기자
        reporting contributed reporter colaborou collaborato recueillis szerző írta piše
        muhabir بقلم نویسنده מאת रिपोर्ट penulis pewarta 撰文 采写 取材 취재""",
    "date": """published updated posted veröffentlicht aktualisiert publié publicado
        actualizado atualizado pubblicato aggiornato gepubliceerd publicerad опубликовано
        обновлено 发布 發布 發佈 更新 입력 수정 公開 配信""",
    "tags": """tags tagged topics themen schlagwörter etiquetas tagi теги метки 标签 標籤 键词
        键字""",
    "consent": """cookies cookie consent privacy datenschutz einwilligung confidentialité
        privacidad privacidade javascript browser 隐私 隱私 览器""",
    "click": """click tap download klicken herunterladen cliquez téléchargez clic descargar
        descarga clique baixe clicca scarica klik kliknij нажмите натисніть tıklayın اضغط کلیک
        डाउनलोड unduh 点击 點擊 按此 立即 リッ 클릭""",
    "reader": """you your our ihre unseren unsere unser dein deine vous votre vos notre nuestro
        nuestra nuestros tus você nosso nossa nostra nostro tua onze jouw vårt vores nasz
        naszego náš наш нашу нашем ваш вам 欢迎 歡迎 您的 くだ 세요""",
    "badge": "live breaking exclusive exklusiv eilmeldung 直播 快讯 快訊 独家 速報 속보",
    "agency": "afp ap reuters dpa efe ansa epa pap mti ntb anp lusa tass",
}
