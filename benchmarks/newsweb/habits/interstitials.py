"""Interstitial pages with a 200 in place of a story: holding pages, consent walls, bot checks."""

from dataclasses import replace
from html import escape
from urllib.parse import quote

from benchmarks.newsweb.habits.failures import Outage
from benchmarks.newsweb.habits.pages import PlainSitemap, ShortChinese
from benchmarks.newsweb.messages import Reply, Request, page, paragraphs, redirect
from benchmarks.newsweb.site import BAD_DAY, Site
from benchmarks.newsweb.stories import Story

# In each notice the first line is the heading, and the others are paragraphs.
HOLDING = (
    "We will be back shortly",
    "Our engineers are moving the site to new servers this morning, and some pages are not"
    " available while they work. We expect to be done within a few hours.",
    "In the meantime the printed edition is on sale as usual, and subscribers can read it in the"
    " app. Thank you for your patience while we make things better.",
)
CONSENT = (
    "Welcome to The Post",
    "We and our 160 partners store information on your device and process personal data to choose"
    " advertising and content, to measure their effect and to develop products.",
    "You can read with advertising and tracking by agreeing here, and withdraw your agreement at"
    " any time through the link at the foot of each page.",
    "Or read without advertising and tracking, from three euros a month.",
)
BOT_CHECK = (
    "One more step",
    "Something about your browser made us think that you might be a program. This can happen when"
    " you move through the site very quickly, or when an extension blocks some of our scripts.",
    "Please wait a few seconds while we look at your connection. If this page does not go away,"
    " write to our help desk and quote the reference below.",
)
NOT_FOUND = (
    "Sorry, we could not find that",
    "The story that you are looking for may have been moved or renamed, or its licence may have"
    " run out. It is also possible that the link which brought you here had a mistake in it.",
    "You can go back to the front page, look through our sections, or use the search box to find"
    " what you need. If you think that something is broken, please let our editors know.",
)
CHINESE_HOLDING = (
    "系统升级公告",
    "尊敬的读者，为了给您提供更好的阅读体验，本网站正在进行系统升级，期间部分页面暂时无法打开，预计今天下午恢复正常。",
    "升级期间，您可以通过客户端继续阅读当天的报纸，已经订阅的服务不受影响。给您带来的不便，我们深表歉意。",
    "如有疑问，请在工作时间联系读者服务中心，感谢您长期以来的理解与支持。",
)
CHINESE_BOT_CHECK = (
    "访问提示",
    "我们发现您所在的网络近期请求较为频繁，为了保障其他读者的正常阅读，需要确认本次访问由您本人发起。",
    "请按住下方滑块，将它拖动到最右侧，完成后页面会自动跳转。如果多次尝试仍然没有反应，请更换浏览器或稍后再来。",
)
GERMAN_CONSENT = (
    "Bevor Sie weiterlesen",
    "Wir und unsere Partner speichern Informationen auf Ihrem Gerät und verarbeiten persönliche"
    " Daten, um Anzeigen und Inhalte auszuwählen und deren Wirkung zu messen.",
    "Sie können Ihre Einwilligung jederzeit am Ende jeder Seite widerrufen. Oder Sie lesen ohne"
    " Werbung, für drei Euro im Monat, und können monatlich kündigen.",
)
FINNISH_HOLDING = (
    "Palaamme pian",
    "Siirrämme sivustoa uusille palvelimille, eikä osa sivuista ole sen vuoksi juuri nyt"
    " luettavissa. Arvioimme, että työ valmistuu muutaman tunnin kuluessa.",
    "Painettu lehti ilmestyy tavalliseen tapaan, ja tilaajat voivat lukea sen myös sovelluksessa."
    " Pahoittelemme häiriötä ja kiitämme kärsivällisyydestä.",
)
RUSSIAN_BOT_CHECK = (
    "Подождите немного",
    "С вашего адреса поступает необычно много запросов, поэтому нам нужно убедиться, что страницу"
    " открывает человек. Обычно это занимает не больше нескольких секунд.",
    "Если страница долго не меняется, отключите расширения браузера и попробуйте ещё раз или"
    " напишите в службу поддержки читателей.",
)


def notice_page(notice: tuple[str, ...], more: str = "", language: str = "en") -> Reply:
    return page(notice[0], f"<h1>{notice[0]}</h1>{paragraphs(notice[1:])}{more}", "", language)


class ConsentWall(Outage):
    """On the bad day one notice is served in place of every story."""

    causes, notice, notice_language = ("walled",), CONSENT, "en"

    def reference(self, story: Story) -> str:
        """Return markup that makes each copy of the notice different."""
        return ""

    def bad_page(self, story: Story, good: Reply) -> Reply:
        return notice_page(self.notice, self.reference(story), self.notice_language)


class GermanConsentWall(ConsentWall):
    notice, notice_language = GERMAN_CONSENT, "de"


class ChineseHoldingPage(ConsentWall):
    causes, notice, notice_language = ("walled", "down"), CHINESE_HOLDING, "zh-CN"


class BotCheck(ConsentWall):
    """Each copy has a ray ID of its own."""

    causes, notice = ("walled", "blocked"), BOT_CHECK

    def reference(self, story: Story) -> str:
        ray = f"{story.number * 2654435761 + self.requests:016x}"
        return f"<p>Ray ID: {ray}, {self.now:%Y-%m-%d %H:%M:%S} UTC.</p>"


class RussianBotCheck(BotCheck):
    notice, notice_language = RUSSIAN_BOT_CHECK, "ru"


class ChineseBotCheck(BotCheck, ShortChinese):
    """The real stories are hardly longer than the notice, and their URLs have no words."""

    notice, notice_language = CHINESE_BOT_CHECK, "zh-CN"


class NoticeQuotingUrl(RussianBotCheck):
    """The notice quotes the story's URL, and so has the words of its slug."""

    def reference(self, story: Story) -> str:
        return (
            f"<p>Затем откроется страница {escape(self.url(story))} — ничего нажимать не нужно.</p>"
        )


class NoticeInStoryHead(ConsentWall):
    """The notice comes with the story's own title, canonical URL and date."""

    notice, notice_language = GERMAN_CONSENT, "de"

    def bad_page(self, story: Story, good: Reply) -> Reply:
        date = f'<meta property="article:published_time" content="{story.published.isoformat()}">'
        main = f"<h2>{self.notice[0]}</h2>{paragraphs(self.notice[1:])}{self.reference(story)}"
        return page(story.title, main, self.head(story) + date, self.notice_language)


class BotCheckInStoryHead(RussianBotCheck, NoticeInStoryHead):
    """The head is the story's own, and no two copies of the notice are the same."""


class NoticeQuotingUrlUnderHeadline(NoticeQuotingUrl):
    """The notice stands under the story's own headline, whose words the quoted URL has."""

    def bad_page(self, story: Story, good: Reply) -> Reply:
        main = f"<h1>{story.title}</h1>{paragraphs(self.notice[1:])}{self.reference(story)}"
        return page(story.title, main, self.head(story), self.notice_language)


class NoticeQuotingHeadline(ConsentWall):
    """The notice names the story, and has its title, its canonical URL and its date."""

    def bad_page(self, story: Story, good: Reply) -> Reply:
        request = f"To read “{story.title}”, please tell us how we may use your data."
        notice = replace(story, paragraphs=[request, *self.notice[1:]])
        return page(story.title, self.article(notice), self.head(story))


class NoticeWithCanonical(ChineseHoldingPage, PlainSitemap):
    """The site's template gives the notice a canonical URL, and no list has a title."""

    sitemap, feed = "/news.xml", None

    def bad_page(self, story: Story, good: Reply) -> Reply:
        main = f"<h1>{self.notice[0]}</h1>{paragraphs(self.notice[1:])}"
        return page(self.notice[0], main, self.head(story), self.notice_language)


class NoticeWithCanonicalOnFirstDay(NoticeWithCanonical):
    """Nothing is known of the site yet, so the notice may come out. The stories must follow."""

    broken_on, may_be_flagged_on = (), (1,)

    def fails(self, story: Story) -> bool:
        return self.day == 1

    def tolerates(self, body: str) -> bool:
        return self.day == 1


class NoticeOnWholeSite(Site):
    """On the bad day every URL gives the notice, robots.txt and the sitemap too."""

    broken_on, causes, days_listed = (BAD_DAY,), ("walled",), 2

    def respond(self, request: Request) -> Reply:
        return notice_page(HOLDING) if self.day == BAD_DAY else super().respond(request)


class FrontInPlaceOfStory(Outage, PlainSitemap):
    """On the bad day a story's URL gives a page of teasers, with no redirect."""

    sitemap, feed = "/news.xml", None
    broken_on, may_be_flagged_on, archive_size = (), (BAD_DAY,), 25

    def bad_page(self, story: Story, good: Reply) -> Reply:
        return page("Front page", self.teasers(self.stories_of(0)), language=self.language)


class OneStoryReplaced(ConsentWall):
    """Only one story is replaced, so the notice's body is never seen twice."""

    broken_on, may_be_flagged_on = (), (BAD_DAY,)
    notice, notice_language = FINNISH_HOLDING, "fi"

    def fails(self, story: Story) -> bool:
        return super().fails(story) and story in self.stories_of(BAD_DAY)[1:2]


class OneStoryReplacedForDays(OneStoryReplaced, PlainSitemap):
    """The notice stands for three runs. It may come out, but the story must follow."""

    sitemap, feed, may_be_flagged_on = "/news.xml", None, (1, 2, 3)

    def fails(self, story: Story) -> bool:
        return self.day <= 3 and story in self.stories_of(1)[1:2]

    def tolerates(self, body: str) -> bool:
        return self.day <= 3


class OneChineseStoryReplaced(OneStoryReplaced, ShortChinese):
    notice, notice_language = CHINESE_HOLDING, "zh-CN"


class NoticeFromFirstDay(GermanConsentWall):
    """The notice stands from the first day, so no real story has been seen before it."""

    broken_on = (1, 2)

    def fails(self, story: Story) -> bool:
        return self.day in self.broken_on


class SoftNotFound(ConsentWall):
    broken_on, may_be_flagged_on, notice = (), (BAD_DAY,), NOT_FOUND


class HoldingPage(Outage):
    """Every story redirects to one holding page."""

    causes = ("walled", "down")

    def bad_page(self, story: Story, good: Reply) -> Reply:
        return redirect(f"/maintenance.html?from={quote(story.path)}")

    def other(self, request: Request) -> Reply:
        is_notice = request.path == "/maintenance.html"
        return notice_page(HOLDING) if is_notice else super().other(request)


class RefreshToHoldingPage(HoldingPage):
    def bad_page(self, story: Story, good: Reply) -> Reply:
        return page("Wait", "", '<meta http-equiv="refresh" content="0; url=/maintenance.html">')


class RedirectToFront(Outage):
    """The redirect claims to be permanent."""

    causes = ("walled", "down")

    def bad_page(self, story: Story, good: Reply) -> Reply:
        return redirect(f"{self.root}/", 301)


class RedirectToStatusHost(Outage):
    """The redirect to a status page on another domain claims to be permanent."""

    causes, other_hosts = ("moved", "walled"), ("status.{name}-hosting.example",)

    def bad_page(self, story: Story, good: Reply) -> Reply:
        return redirect(f"http://status.{self.name}-hosting.example/", 301)


class ConsentHost(Outage):
    """Every story redirects to a consent service on another domain."""

    causes, other_hosts = ("walled",), ("consent.{name}-privacy.example",)

    def bad_page(self, story: Story, good: Reply) -> Reply:
        host = ConsentHost.other_hosts[0].format(name=self.name)
        return redirect(f"http://{host}/collect?next={quote(self.url(story), safe='')}")

    def other(self, request: Request) -> Reply:
        return notice_page(CONSENT) if request.path == "/collect" else super().other(request)
