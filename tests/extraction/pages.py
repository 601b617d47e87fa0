"""Invented prose, and a plain news page to put it in."""

from scrapy_newsbody import Options, extract

REFINERS = ["learned", "statistical", "fdr", "none"]
TITLE = "Harbour wall to be rebuilt by spring"
PROSE = [
    "The council voted on Tuesday to rebuild the harbour wall, which storms breached in January.",
    "Engineers say that the work will take seven months, and that the slipway will stay open.",
    "Fishing crews, who have moored up the river since the breach, welcomed the long-awaited vote.",
    "The cost will be shared with the regional government, under a deal that was signed last week.",
    "Divers will first survey the footings, parts of which have not been seen for two centuries.",
    "A public meeting about lorry traffic on the quay will be held at the school next month.",
]
OTHER = [
    "I have lived by the water for thirty years, and nobody ever listens to what we have to say.",
    "My grandfather worked on those boats, and he always said the money would run out first.",
    "Why not spend it on the buses instead? The last one leaves at six, which helps nobody at all.",
]
ZH_TITLE = "老城区海堤修复工程明春完工"
ZH_PROSE = [
    "记者从市水务局获悉，一月份被风暴冲毁的老城区海堤将于下月开工修复，预计明年春天完工。",
    "据介绍，工程全长八百米，总投资一点二亿元，施工期间渔港码头照常开放，渔船进出不受影响。",
    "不少渔民表示，海堤受损以来只能把船停到上游，每天要多走一个小时，大家都盼着早日修好。",
    "水务局负责人说，潜水员将先对堤基进行勘察，再根据结果确定加固方案，并及时向社会公布。",
]


def paragraphs(texts=PROSE):
    return "".join(f"<p>{text}</p>" for text in texts)


def links(count, label="Section"):
    return "".join(f'<li><a href="/{n}">{label} {n}</a></li>' for n in range(count))


def page(content, *, title=TITLE, head="", before="", after=""):
    """Return a page whose content node holds *content*."""
    return (
        f"<html><head><title>{title} | Quay Times</title>{head}</head><body>"
        f'<div class="top"><ul>{links(6)}</ul></div>{before}'
        f'<div class="main"><h1>{title}</h1><div class="text">{content}</div>{after}</div>'
        f'<div class="side"><h4>Most read</h4><ul>{links(5, "Another story, number")}</ul></div>'
        '<div class="end">Quay Times, 1 Quay Street</div></body></html>'
    )


def amid(markup, prose=PROSE, **parts):
    """Return a page with *markup* in the middle of its article."""
    return page(paragraphs(prose[:2]) + markup + paragraphs(prose[2:]), **parts)


def body_of(html, **options):
    return extract(html, options=Options(**options)).body


def joined(*texts):
    return "\n\n".join(texts)
