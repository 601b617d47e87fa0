"""Seeded mixes of habits, and seeded kills of the crawl."""

from random import Random

from benchmarks.newsweb.habits import HABITS
from benchmarks.newsweb.plan import Kill, Restart
from benchmarks.newsweb.score import SECONDS_TO_SAVE
from benchmarks.newsweb.site import DAYS, Site

# The habits of one group change different things from those of the others, so any habit of
# one group is compatible with any of another.
BAD_DAYS = """Outage ForbiddenStories LateStories GoneByMistake ServerErrors CutTransfers
    DroppedConnections TooManyRequests HoldingPage ConsentWall ChineseHoldingPage GermanConsentWall
    BotCheck NoticeQuotingUrl NoticeInStoryHead RedirectToFront ConsentHost SoftNotFound""".split()
PAGES = """CookieBounce SessionIds QueryIds Subdomain FrontCanonical AmpCopies ViewCounter
    ShortChinese PlainTextType""".split()
LISTS = """NewsSitemap Rss Atom JsonFeed GbkFeed GzipMembers TextSitemap SitemapElsewhere
    UnescapedFeed UndatedIndex NewsInFirstChild StaleIndex RollingIndex OddFeedDates FutureDates
    LocalTime""".split()
USUAL_REQUESTS = 6
"""A plain site takes robots.txt, the home page, a list and three stories each day."""


def mixed_sites(seed: int, count: int) -> list[Site]:
    """Return *count* sites, each with a habit of its lists and one or two other habits."""
    random, sites = Random(seed), []
    for number in range(count):
        groups = random.choice([(BAD_DAYS, LISTS), (PAGES, LISTS), (BAD_DAYS, PAGES, LISTS)])
        names = [random.choice(group) for group in groups]
        habits = tuple(HABITS[name] for name in names)
        combined = {
            "sitemap": habits[-1].sitemap,
            "feed": habits[-1].feed,
            "other_hosts": sum((habit.other_hosts for habit in habits), ()),
            "may_be_flagged_on": sum((habit.may_be_flagged_on for habit in habits), ()),
        }
        # A host's label has at most 63 characters.
        name = "-".join([str(number), *names]).lower()[:54].rstrip("-")
        sites.append(type("Mixed", habits, combined)(name))
    return sites


def sites_for_several_processes() -> list[Site]:
    """Return sites that share wire stories, and sites whose pace all processes must keep."""
    wire = [HABITS["WireStories"](f"wire{number}") for number in range(6)]
    return [*wire, HABITS["CrawlDelay"](), HABITS["RateLimit"]()]


def planned_restart(seed: int, site_count: int) -> Restart:
    """Return a restart of the database server, on one of the days that have no kill."""
    random = Random(seed)
    days = set(range(1, DAYS + 1)) - {kill.day for kill in planned_kills(seed, site_count)}
    return Restart(random.choice(sorted(days)), random.randint(site_count, 3 * site_count))


def planned_kills(seed: int, site_count: int) -> list[Kill]:
    """Return kills for two of the days. The last day's crawl is always run again."""
    random = Random(seed)
    return [
        Kill(
            day,
            request=random.randint(1, USUAL_REQUESTS * site_count),
            wait=random.choice((0, SECONDS_TO_SAVE + 0.5, SECONDS_TO_SAVE + 0.5)),
            is_run_again=day == DAYS or random.random() < 1 / 3,
        )
        for day in sorted(random.sample(range(1, DAYS + 1), 2))
    ]
