"""What sites say around an article, in several languages, for invented pages."""

NOTICES_ZH = [
    "免责声明：本文内容由作者或合作机构提供，所述观点与本站无关。本站未对文中陈述的真实性、完整性作任何保证，请读者仅作参考，并自行核实相关内容。",
    "特别声明：上述内容（含图片与视频）系平台注册用户上传发布，平台仅提供信息存储服务，不代表平台赞同其观点。如涉及侵权，请联系我们删除。",
    "版权声明：凡注明来源为本网的所有作品，版权均属本网所有，未经书面授权不得转载、摘编或以其他方式使用。违反上述声明者，本网将追究其法律责任。",
    "风险提示：市场有风险，投资需谨慎。文章仅供参考，不构成投资建议，据此操作，风险自担。",
    "更多精彩内容，请下载新闻客户端，或扫描下方二维码关注官方微信公众号。",
    "本網站之文字、圖片及影音，非經授權，不得轉載、公開播送或利用。不用抽、不用搶，現在下載APP看新聞，天天有好禮。",
    "网友评论仅供其表达个人看法，并不表明本站立场。请文明上网，理性发言，遵守评论服务协议。",
]
NOTICES = [
    "Disclaimer: The views expressed here are those of the author, and not of this site. We "
    "make no warranty as to the accuracy of this content, and accept no liability for its use.",
    "Notice: This content was uploaded by a user. The platform only provides storage services, "
    "and is not responsible for it. If it infringes your rights, please contact us.",
    "We use cookies and similar technologies to personalise content and ads, and to analyse our "
    "traffic. By choosing Accept, you consent to this use. See our privacy policy for details.",
    "Sign up for our free daily newsletter, and get the top stories in your inbox every morning.",
    "Independent journalism needs your support. Subscribe today for unlimited access.",
    "© All rights reserved. This material may not be published, broadcast or redistributed.",
    "Wir und unsere Partner verwenden Cookies, um Inhalte und Werbung zu personalisieren. Ihre "
    "Einwilligung können Sie jederzeit in den Einstellungen zum Datenschutz widerrufen.",
    "Cet article est réservé aux abonnés. Abonnez-vous pour lire la suite, sans engagement.",
    "Suscríbete a nuestra newsletter y síguenos en Telegram para no perderte ninguna noticia.",
    "Все права защищены. Перепечатка материалов сайта возможна только с разрешения редакции.",
]
SIGN_OFFS_ZH = [
    "责任编辑：{}",
    "（责编：{}）",
    "【编辑：{}】",
    "编辑：{} 校对：{} 审核：{}",
    "返回首页，查看更多",
    "上一篇：{}",
    "下一篇：没有了",
]
BYLINES_ZH = [
    "2023-04-17 09:12　来源：{}",
    "2021年6月9日 作者：{}",
    "发布时间：2024-11-02 浏览次数：318",
]
BYLINES = ["By {}", "By {} | 17 April 2023", "Published 9 June 2021, 14:05", "{} · 02.11.2024"]
CAPTIONS_ZH = ["{} 记者 {} 摄", "图为{}。{}供图", "{}（资料图）", "▲{}。（圖／{}攝）", "{}"]
CAPTIONS = ["{} (Photo: {})", "{} | Getty Images", "{} Foto: {}", "{} © {}", "{}"]
CONSENT = "We and our partners store cookies on your device, and process data with your consent. "
DATES = [
    "{}/03/2022",
    "2023-04-{} 10:{}",
    "{} May 2024 at 9:{} pm",
    "{}h",
    "{} days ago",
    "{} December 2022",
    "{}小时前",
]
POINTERS_ZH = ["相关阅读：", "延伸閱讀：", "【推荐】", "上一篇：", ""]
POINTERS = ["Read more: ", "ALSO READ | ", "Related: ", "Lesen Sie auch: ", "Lee también: ", ""]
ADVERTS = ["Advertisement", "Story continues below", "Anzeige", "Publicidad", "广告", "Реклама"]
# Names that tell of a body's features or topic, and that would otherwise tell against it.
MISLEADING_NAMES = """comment no-comments has-share with-sidebar ad-free social-embed tag-media
    category-video author-staff subscriber-only widget related-on modal-free""".split()
