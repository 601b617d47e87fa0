"""What stands around and within an article, and is no part of it."""

from training.invented import phrases
from training.invented.writer import Writer


class FrameWriter(Writer):
    def top(self, title: str) -> str:
        tag = self.random.choice(["h1"] * 6 + ["h2", "h3", "div"])
        byline = self.box("byline", self.phrase(phrases.BYLINES, phrases.BYLINES_ZH))
        top = f"<{tag}>{title}</{tag}>" + byline * self.maybe(0.8)
        top = self.box("head", top, "header") if self.maybe(0.4) else top
        return top + self.some((0.15, self.menu), (0.25, self.figure))

    def figure(self) -> str:
        caption = self.phrase(phrases.CAPTIONS, phrases.CAPTIONS_ZH, self.words(4, 14))
        forms = ["<figure><img><figcaption>{}</figcaption></figure>"] * 2
        forms += ['<div><img><p class="caption">{}</p></div>', "<div><img><span>{}</span></div>"]
        forms += ['<p align="center"><img></p><p align="center">{}</p>'] * 2 * self.chinese
        return self.random.choice(forms).format(caption)

    def pointer(self) -> str:
        label = self.phrase(phrases.POINTERS, phrases.POINTERS_ZH) or self.words(1, 2) + ": "
        return f"<p><b>{label}</b>{self.link(6, 12)}</p>"

    def inset(self) -> str:
        content = f"<h3>{self.words(1, 3)}</h3>{self.link(5, 10)}<p>{self.text(1, 1)}</p>"
        return self.box("related", content, "aside")

    def last_words(self) -> str:
        return f"<p>{self.phrase(phrases.NOTICES, phrases.NOTICES_ZH + phrases.SIGN_OFFS_ZH)}</p>"

    def blurb(self) -> str:
        return self.repeat(2, 7, lambda: f"<p>{self.text(1, 2)}</p>")

    def advert(self) -> str:
        label = " ".join(self.random.sample(phrases.ADVERTS, self.random.choice([1, 1, 2])))
        label = self.words(2, 3) if self.maybe(0.1) else label
        return self.box("ad", self.box("label", label, "span"))

    def notice(self) -> str:
        def paragraph() -> str:
            english = self.random.choice(phrases.NOTICES[:2])
            own = self.phrase(phrases.NOTICES, phrases.NOTICES_ZH)
            own += self.phrase(phrases.NOTICES, phrases.NOTICES_ZH) * self.maybe(0.3)
            return f"<p>{english if self.maybe(0.2) else own}</p>"

        name = self.random.choice(["disclaimer", "cookie-consent", "newsletter", "statement"])
        return self.box(name, self.repeat(1, 3, paragraph))

    def sign_off(self) -> str:
        return self.box("editor", self.phrase(phrases.BYLINES, phrases.SIGN_OFFS_ZH))

    def biography(self) -> str:
        return self.box("author-bio", f"<img><h4>{self.link(2, 2)}</h4><p>{self.text(1, 2)}</p>")

    def comments(self) -> str:
        reply = self.link(1, 1) * self.maybe(0.6)
        tag, longest = self.random.choice(["div", "li", "article"]), self.random.randint(1, 4)

        def comment() -> str:
            who = f"<b>{self.words(1, 2)}</b> {self.random.randint(1, 28)}/03/2022 {reply}"
            said = self.repeat(1, 2, lambda: f"<p>{self.text(1, longest)}</p>")
            return self.box("comment", self.box("meta", who) + self.box("said", said), tag)

        thread = self.repeat(2, self.random.choice([4, 10, 30]), comment)
        return self.box("comments", f"<h3>{self.words(1, 3)}</h3>{thread}")

    def teasers(self, fewest: int = 2, most: int = 6) -> str:
        forms = ["<h2>{}</h2><p>{}</p>", "<img><h3>{}</h3><div>{}</div>", "<b>{}</b><p>{}</p>"]
        form = self.random.choice(forms) + "<time>3 May 2024</time>" * self.maybe(0.5)
        tag, longest = self.random.choice(["article", "div", "li"]), self.random.randint(1, 3)

        def teaser() -> str:
            return self.box("card", form.format(self.link(5, 11), self.text(1, longest)), tag)

        heading = f"<h3>{self.words(1, 3)}</h3>" * self.maybe(0.5)
        return self.box("related", heading + self.repeat(fewest, most, teaser))

    def link_list(self) -> str:
        links = self.repeat(2, 8, lambda: f"<li>{self.link(3, 9)}</li>")
        return self.box("popular", f"<h4>{self.words(1, 3)}</h4><ul>{links}</ul>")

    def menu(self) -> str:
        return self.box("menu", self.repeat(2, 8, lambda: self.link(1, 2) + " "))
