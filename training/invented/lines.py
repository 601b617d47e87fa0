"""Lines that sites set among a story's paragraphs, and that are no part of its body."""

from collections.abc import Callable
from functools import cached_property
from html import escape
from typing import Self

from training.invented import phrases
from training.invented.records import RecordWriter

Paragraph = Callable[[str], str]
"""Marks up a line in the same way as the story's own paragraphs."""
Lines = Callable[[Paragraph], str]


class LineWriter(RecordWriter):
    """Each public method writes one kind of line. It may use the story's *paragraph* markup."""

    def opening_lines(self) -> Lines:
        """Choose a kind of line that stands before the first paragraph."""
        kinds = {self.credit_line: 4, self.captioned_picture: 3, self.pointer: 1, self.date_line: 1}
        return self.choose(kinds)

    def middle_lines(self) -> Lines:
        kinds = {self.pointer: 6, self.captioned_picture: 6, self.pull_quote: 4, self.pointers: 2}
        kinds |= {self.appeal: 3, self.other_headline: 2}
        return self.choose(kinds | {self.advert_label: 0.5, self.promotion: 0.5})

    def closing_lines(self) -> Lines:
        kinds = {self.credit_line: 5, self.appeal: 4, self.pointers: 4, self.pointer: 2}
        kinds |= {self.promotion: 3, self.series: 2, self.legal_line: 1.5, self.tag_line: 1}
        return self.choose(kinds)

    def pointer(self, paragraph: Paragraph) -> str:
        """Write a link to another story, such as "Read also: ..."."""
        label, title = self._label(), self._related.words(5, 13) + "?" * self.maybe(0.1)
        link, arrow = f'<a href="/a">{title}</a>', self.random.choice(phrases.ARROWS)
        forms = {
            f"{label} {link}": 4,
            f"<b>{label}</b> {link}": 3,
            f'<a href="/a">{label} {title}</a>': 3,
            f"{label} {title}": 1.5,
            f"{arrow} {link}": 1.5,
            f"{arrow} {label} {link}": 1,
            f'<a href="/a">{arrow} {title}</a>': 1,
            link: 2.5,
        }
        line = self.choose(forms)
        if "href" in line and self.maybe(0.12):
            return "<{0}>{1}</{0}>".format(self.random.choice(["h2", "h3", "h4"]), line)
        return paragraph(self._emphasised(line, 0.4))

    def other_headline(self, paragraph: Paragraph) -> str:
        """Write the linked headline of another story. It may have a kicker or a picture."""
        title, kicker = self._related.words(6, 14), self._related.words(1, 2)
        title = title.upper() if self.maybe(0.15) else title
        link, tag = f'<a href="/a">{title}</a>', self.random.choice(["h2", "h3", "h4", "h5"])
        forms = {
            paragraph(self._emphasised(link, 0.7)): 3,
            paragraph(f'<a href="/a"><strong>{kicker}: {title}</strong></a>'): 2,
            paragraph(f"<strong>[{link}]</strong>"): 1,
            f"<{tag}>{link}</{tag}>": 2,
            self.box("teaser", f"<img><span>{kicker}</span><{tag}>{link}</{tag}>"): 2,
        }
        return self.choose(forms)

    def pointers(self, paragraph: Paragraph) -> str:
        """Write a label, and under it some links to other stories."""
        tag = self.random.choice(["h2", "h3", "h4"])
        label = self._label() if self.maybe(0.8) else self.words(1, 3)
        top = (
            f"<{tag}>{label}</{tag}>"
            if self.maybe(0.3)
            else paragraph(self._emphasised(label, 0.6))
        )
        links = [self._related.link(5, 13) for _ in range(self.random.randint(1, 5))]
        if self.maybe(0.5):
            return f"{top}<ul>{''.join(f'<li>{link}</li>' for link in links)}</ul>"
        sign = self.random.choice(phrases.ARROWS + phrases.BULLETS) * self.maybe(0.4)
        return top + "".join(paragraph(f"{sign} {link}") for link in links)

    def series(self, paragraph: Paragraph) -> str:
        """Write the numbered parts of a series. This page's own part is no link."""
        word, count = self.words(1, 1), self.random.randint(3, 6)
        form = self.random.choice(["<b>{} {}:</b> ", "<strong>{} {} : </strong>", "{} {} - "])
        titles = [self._related.link(4, 10) for _ in range(count)]
        titles[self.random.choice([0, self.random.randrange(count)])] = self.title
        lines = [form.format(word, number) + title for number, title in enumerate(titles, 1)]
        return self.some((0.4, lambda: self.credit_line(paragraph))) + "".join(
            map(paragraph, lines)
        )

    def captioned_picture(self, paragraph: Paragraph) -> str:
        """Write a picture, with a caption that has no ``figcaption``."""
        text = self._related.text(1, 2) if self.maybe(0.65) else self._related.words(4, 14)
        credit = self.phrase("caption")
        credit = self.choose({credit: 5, f"[{credit}]": 1, f"/ {credit}": 1, f"<i>{credit}</i>": 1})
        credited = f"{text} {credit}" if self.maybe(0.85) else credit
        caption = credited if self.maybe(0.6) else text
        picture = self.random.choice(["<img>", "<div><img></div>", "<figure><img></figure>"])
        tag = self.random.choice(["span", "span", "p", "div", "em", "small"])
        forms = {
            lambda: self.box("photo", picture + self.line_of(tag, "text", caption)): 6,
            lambda: f"<table><tr><td><img></td></tr><tr><td><p>{caption}</p></td></tr></table>": 1,
            lambda: f'<p align="center"><img></p><p align="center">{caption}</p>': 3,
            lambda: picture + paragraph(self._emphasised(credited, 0.3)): 4,
            lambda: picture + paragraph(f"<em>{caption}</em>"): 1,
            lambda: picture + paragraph(self.random.choice("▲△↑") + caption): 1,
        }
        return self.choose(forms)()

    def pull_quote(self, paragraph: Paragraph) -> str:
        """Repeat a sentence of the story, or sum it up, in a box of its own."""
        quote = escape(self.random.choice(self.sentences)[:200])
        quote = quote.rstrip(".。") if self.maybe(0.6) else quote
        quote = self.random.choice(["{}", "{}", "“{}”", "« {} »"]).format(quote)
        quote += self.line_of("span", "who", self.name()) * self.maybe(0.3)
        if self.maybe(0.3):
            return f"<blockquote>{self.line_of('p', 'pullquote', quote)}</blockquote>"
        line = self.line_of(self.random.choice(["p", "div", "span"]), "quote", quote)
        return self.box("pullquote", line, self.random.choice(["aside", "aside", "figure"]))

    def credit_line(self, paragraph: Paragraph) -> str:
        """Write a byline or a sign-off."""
        if self.maybe(0.25):
            names = self.name() + f" - {self.name()}" * self.maybe(0.2)
            style = self.random.choice(
                ['align="right"', 'style="text-align:right"', 'class="author"']
            )
            return f"<p {style}>{self._emphasised(names, 0.7)}</p>"
        line, date = self.phrase("byline"), self.stamp()
        line = (
            self.random.choice([f"{date} | {line}", f"{line} {date}", date])
            if self.maybe(0.2)
            else line
        )
        return paragraph(self._emphasised(line, 0.5))

    def date_line(self, paragraph: Paragraph) -> str:
        label = self.words(1, 1) + self.random.choice([": ", " : ", " "])
        return self.box("date", paragraph(label * self.maybe(0.6) + self.stamp()))

    def tag_line(self, paragraph: Paragraph) -> str:
        """Write the links to the story's topics."""
        sign, tag = "#" * self.maybe(0.4), self.random.choice(["li", "span"])
        links = self.repeat(
            1, 6, lambda: f'<{tag}><a href="/t">{sign}{self.words(1, 2)}</a></{tag}> '
        )
        return self.box("tags", links, "ul") if tag == "li" else paragraph(links)

    def stamp(self) -> str:
        """Write the times of publication and of the last update."""
        date, time = self.random.choice(phrases.DATES[:4]), self.random.choice(phrases.TIMES)
        numbers = [self.random.randint(10, 23) for _ in range(2)]
        first = f"{date.format(*numbers)} {time.format(*numbers)}"
        return first + f" {self.random.choice('•|,-')} {self.words(1, 3)} {first}" * self.maybe(0.5)

    def appeal(self, paragraph: Paragraph) -> str:
        text = self.repeat(1, 2, lambda: self.phrase("appeal") + self.gap)
        sign = self.random.choice(phrases.ARROWS + phrases.BULLETS) * self.maybe(0.15)
        return "<hr>" * self.maybe(0.15) + paragraph(self._emphasised(sign + text, 0.5))

    def promotion(self, paragraph: Paragraph) -> str:
        """Write an offer that reads like prose: a heading, some paragraphs and a link to click."""
        other = self.on_another_topic()

        def pitch() -> str:
            sentences = [self.phrase("appeal"), other.text(1, 1)][: self.random.randint(1, 2)]
            self.random.shuffle(sentences)
            text = self.gap.join(sentences) if self.maybe(0.65) else self._related.text(1, 2)
            return f"<p>{text if self.maybe(0.3) else text.replace(' href=', ' name=')}</p>"

        tag, ending = (
            self.random.choice(["h2", "h3", "h4"]),
            self.random.choice(["", "?", "?", "!"]),
        )
        heading = f"<{tag}>{self.words(3, 10)}{ending}</{tag}>" * self.maybe(0.8)
        action = f'<a href="/a">{other.words(2, 5)} {self.random.choice(["", "»", "›", "→"])}</a>'
        content = heading + self.repeat(1, 3, pitch) + f"<p>{action}</p>"
        if self.maybe(0.3):
            return f'<div id="{self.random.choice(["offer", "cta", self.name()])}">{content}</div>'
        return self.box("promo", content)

    def legal_line(self, paragraph: Paragraph) -> str:
        return paragraph(self._emphasised(self.phrase("notice"), 0.3))

    def advert_label(self, paragraph: Paragraph) -> str:
        return paragraph(self.phrase("advert"))

    @cached_property
    def _related(self) -> Self:
        """A writer of text that is close to the story's topic, but is no copy of its sentences."""
        return self.on_another_topic((0.15, 0.4, 0.7))

    def _label(self) -> str:
        label = self.phrase("further")
        if self.is_unspaced:
            return self.random.choice(["{}：", "{}：", "【{}】", "{}》", "{}"]).format(label)
        label = label.upper() if self.maybe(0.15) else label
        return self.random.choice(["{}:", "{}:", "{}:", "{} :", "{} |", "[{}]", "{}"]).format(label)

    def _emphasised(self, line: str, chance: float) -> str:
        tag = self.random.choice(["b", "strong", "strong", "i", "em", "em"])
        return f"<{tag}>{line}</{tag}>" if self.maybe(chance) else line
