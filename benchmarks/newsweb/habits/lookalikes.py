"""Real stories that have the signs of an interstitial page."""

from dataclasses import replace
from datetime import datetime

from benchmarks.newsweb.messages import Reply, Request, page, paragraphs, redirect
from benchmarks.newsweb.site import Site
from benchmarks.newsweb.stories import Story, news_path


class Forecasts(Site):
    """The stories are filled in from one form. Only the headline names the town."""

    stories_a_day, title = 4, "Weather forecast for {town}"
    form = (
        "The morning will start with cloud over the hills, which should clear by the afternoon"
        " and leave long sunny spells in most places until the evening.",
        "Forecasters expect {figures}, according to the figures that were issued this morning.",
        "The outlook for the rest of the week is settled, and we will publish the next forecast"
        " tomorrow at the usual time.",
    )

    def figures(self, serial: int) -> str:
        """Return words that no other story of the site has. *serial* counts the stories."""
        return f"a high of {10 + serial % 19} degrees and winds of {5 + serial // 19} knots"

    def write(self, when: datetime) -> Story:
        story = super().write(when)
        title, mark = self.title.format(town=story.mark), self.figures(len(self.stories))
        texts = [text.format(figures=mark) for text in self.form]
        path = news_path(title, story.number)
        return replace(story, title=title, path=path, mark=mark, paragraphs=texts)


class LotteryResults(Forecasts):
    title = "Lottery results for the {town} draw"
    form = (
        "The winning numbers in the latest draw are {figures}, the organisers have announced.",
        "Players have six months to claim a prize, and should keep their ticket in a safe place"
        " until then. Small prizes are paid out by any shop that sells tickets.",
        "If nobody has all the numbers, the jackpot is carried over to the next draw.",
    )

    def figures(self, serial: int) -> str:
        return ", ".join(map(str, sorted(self.random.sample(range(1, 60), 6))))


class MarketReports(Forecasts):
    """The only figure is long enough to be taken for a reference number."""

    title = "Closing report for {town} shares"
    form = (
        "Trading in the company's shares has ended for the day, with {figures} in all.",
        "The figure is supplied by the exchange after the closing auction, and leaves out the"
        " trades that were agreed in private and will be reported tomorrow.",
        "This report is for information only, and is no advice to buy or to sell.",
    )

    def figures(self, serial: int) -> str:
        return f"{self.random.randint(1_000_000, 99_999_999)} shares sold"


class TideTables(Forecasts):
    """The stories differ only in their headlines and in a time of day."""

    title = "Tide times for {town} harbour"
    form = (
        "The harbour office expects {figures} today, and asks owners to check their moorings.",
        "Walkers should leave the sands two hours before that, since the water comes in faster"
        " than most people expect and can cut off the path to the shore.",
        "Strong winds can bring the tide in earlier than these tables say.",
    )

    def figures(self, serial: int) -> str:
        hour, minute = divmod(serial * 37 % 1440, 60)
        return f"high water at {hour:02}:{minute:02}"


class BareBriefs(Site):
    """One story a day is a brief on a bare page, with no date and another headline."""

    def is_brief(self, story: Story) -> bool:
        return story is self.stories_of(story.day)[0]

    def brief(self, story: Story) -> Reply:
        return page("In brief", f"<h1>In brief</h1>{paragraphs(story.paragraphs[::4])}")

    def story_page(self, story: Story, request: Request) -> Reply:
        return self.brief(story) if self.is_brief(story) else super().story_page(story, request)


class RedirectedBriefs(BareBriefs):
    """The brief is also behind a redirect, to a URL that has none of its words."""

    def story_at(self, request: Request) -> Story | None:
        short = (story for story in self.stories if request.path == f"/b/{story.number}")
        return super().story_at(request) or next(short, None)

    def story_page(self, story: Story, request: Request) -> Reply:
        if self.is_brief(story) and request.path == story.path:
            return redirect(f"/b/{story.number}")
        return super().story_page(story, request)


class Redesigned(Site):
    """From day 3 the pages lose their dates and canonical URLs, and have other markup."""

    def story_page(self, story: Story, request: Request) -> Reply:
        if self.day < 3:
            return super().story_page(story, request)
        text = paragraphs(story.paragraphs)
        return page(story.title, f'<div class="post"><h2>{story.title}</h2>{text}</div>')
