"""Generated news pages: each number gives a story of its own."""

from random import Random

WORDS = """the council harbour bridge school budget river market station museum village engineers
    residents officials approved delayed repaired opened questioned funded visited new old northern
    public second after before during near with under winter plan report road ferry library"""
FLASH = "The harbour bridge closed at noon after a crack was found. Police expect long delays."
ZH_FLASH = "今天上午，港口大桥因发现裂缝临时封闭。警方提醒市民绕行。"
SIGN_OFF = "The ferry company and the harbour office have been asked for a comment."
MENU = "".join(f'<li><a href="/section/{n}">Section {n}</a></li>' for n in range(12))


def paragraphs(number, count=4):
    random = Random(number)

    def sentence():
        clauses = (" ".join(random.choices(WORDS.split(), k=7)) for _ in range(2))
        return ", ".join(clauses).capitalize() + "."

    return [f"{sentence()} {sentence()}" for _ in range(count)]


def body(number):
    return "\n\n".join(paragraphs(number))


def page(lines, *, head="", before="", after="", title="Harbour news"):
    text = "".join(f"<p>{line}</p>" for line in lines)
    return (
        f"<html><head><title>{title}</title>{head}</head><body><nav><ul>{MENU}</ul></nav>"
        f'<article><h1>{title}</h1>{before}<div class="story">{text}</div></article>{after}'
        "</body></html>"
    )


def story(number, *extra_lines, **parts):
    return page([*paragraphs(number), *extra_lines], **parts)


INDEX = f"<html><body><ul>{MENU}</ul></body></html>"
