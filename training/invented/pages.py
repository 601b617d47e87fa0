"""Whole invented pages."""

from training.invented.body import BodyWriter
from training.invented.writer import BODY_MARK


class Inventor(BodyWriter):
    def article_page(self) -> str:
        weights = {
            self.flat: 9,
            self.short: 6,
            self.split: 4,
            self.card_story: 7,
            self.with_data: 3,
            self.listicle: 4,
        }
        weights |= dict.fromkeys([self.sections, self.live, self.bare], 2)
        weights |= dict.fromkeys([self.wandering, self.with_standfirst, self.parts], 2)
        weights |= dict.fromkeys(
            [self.slide_story, self.paywalled, self.interview, self.spilled], 1
        )
        weights |= dict.fromkeys([self.nested, self.folded, self.accordion, self.long], 1)
        layout = self.choose(weights)
        if layout in (self.card_story, self.listicle, self.slide_story):
            self.title = self.words(5, 10)  # Under a short title, this would be a listing.
        after = self.some(
            (0.45, self.notice), (0.25, self.sign_off), (0.4, self.menu), (0.15, self.biography)
        )
        top = self.top(self.title) + self.some((0.1, self.summary), (0.03, self.player))
        story = layout() + after
        story = top + self.box("main", story) if self.maybe(0.25) else top + story
        has_next = self.maybe(0.12)
        if self.maybe(0.25):  # within the story's own frame
            story += self.random.choice([self.comments, self.feed])()
        if has_next or self.maybe(0.8):
            story = self.box("article", story, "article")
        if has_next:
            story += self.next_stories()
        return self.page(story + self.some((0.3, self.comments), (0.25, self.feed)))

    def any_article_page(self) -> str:
        pages = {self.article_page: 18, self.short_among_links: 1, self.short_before_story: 2}
        return self.choose(pages | {self.short_before_teasers: 1.5, self.chapters: 1})()

    def short_before_teasers(self) -> str:
        """Only their headlines, which are longer than names, tell these from a list story."""
        self.title = self.words(5, 10)
        story = f"{self.top(self.title)}{self.short()}<div>{self.headline_teasers()}</div>"
        return self.page(self.box("article", story, "article"))

    def short_among_links(self) -> str:
        self.title = self.words(4, 10)
        tag, body = (
            self.random.choice(["h1", "h2", "h3"]),
            self.random.choice([self.short, self.bare]),
        )
        story = self.box(
            "story", f"<{tag}>{self.title}</{tag}>{self.some((0.4, self.byline))}{body()}"
        )
        return self.page(self.link_list(150) + story + self.link_list(150), bareness=0.6)

    def short_before_story(self) -> str:
        if self.maybe(0.5):
            self.title = self.words(5, 10)
            lead = f"<p {BODY_MARK}>{self.title}{self.gap}{self.text(1, 1)}</p>"
            lead = self.random.choice([lead, self.sentence()]) + self.some((0.3, self.sentence))
            story = self.top(self.title) + lead + self.plain_story()
            return self.page(self.box("article", story, "article"), bareness=0.5)
        story = self.box("article", self.top(self.title) + self.short(), "article")
        return self.page(self.box("stream", story + self.next_stories()), bareness=0.4)

    def chapters(self) -> str:
        """One story in several boxes of one kind, of which the first has the headline."""

        def chapter(top: str) -> str:
            text = self.box("text", self.passage(self.random.randint(1, 5)))
            return self.box("chapter", top + text, "section")

        def later() -> str:
            credit = self.box("credit", self.words(1, 3)) * self.maybe(0.4)
            return chapter(
                self.some((0.8, self.subheading)) + credit + self.some((0.3, self.figure))
            )

        return self.page(
            self.box("article", chapter(self.top(self.title)) + self.repeat(1, 8, later))
        )

    def section_front(self) -> str:
        self.title = self.words(1, 3)
        front = f"<h1>{self.title}</h1>" * self.maybe(0.85) + self.some((0.15, self.notice))
        front += self.listing() + self.some((0.5, self.menu))
        return self.page(self.box("main", front) if self.maybe(0.6) else front, is_front=True)

    def page(self, content: str, *, is_front: bool = False, bareness: float = 0.15) -> str:
        title = self.random.choice([f"{self.title} | {self.words(1, 2)}"] * 4 + [self.words(1, 4)])
        kind = '<meta property="og:type" content="article">' * self.maybe(0.3)
        side = self.some(
            (0.6, self.link_list), (0.2, lambda: self.feed(2, 5)), (0.15, self.biography)
        )
        slug = self.words(1, 2) if is_front else self.words(4, 9)
        kind += f'<link rel="canonical" href="/{slug.replace(" ", "-")}">' * self.maybe(0.3)
        side = self.some((0.1, self.blurb)) + side
        story = content
        content = self.box("content", content, "main") + self.box("sidebar", side, "aside")
        if self.maybe(0.1):
            content = f"<table><tr><td>{self.link_list()}</td><td>{content}</td></tr></table>"
        logo = f'<h1><a href="/">{self.words(1, 2)}</a></h1>' * self.maybe(0.15)
        if self.maybe(bareness):  # The rest of such a page was menus, which stage 2 removed.
            return f"<html><head><title>{title}</title>{kind}</head><body>{story}"
        before = logo + self.some((0.12, self.notice), (0.9, self.menu), (0.15, self.link_list))
        footer = self.some((0.6, self.menu), (0.3, self.notice), (0.2, self.biography))
        footer = self.box(
            "footer", footer + self.some((0.1, self.blurb)) + self.words(3, 8), "footer"
        )
        content = self.box("wrap", content) if self.maybe(0.6) else content
        return f"<html><head><title>{title}</title>{kind}</head><body>{before}{content}{footer}"

    def next_stories(self) -> str:
        def story() -> str:
            body = self.body_box(self.passage(self.random.randint(2, 16))).replace(BODY_MARK, "")
            story = self.box(
                "article", self.top(self.words(5, 10), is_first=False) + body, "article"
            )
            return self.box("more", story) if self.maybe(0.3) else story

        return self.box("next", self.words(1, 3)) * self.maybe(0.5) + self.repeat(1, 2, story)
