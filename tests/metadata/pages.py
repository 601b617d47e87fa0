"""Small pages for the metadata tests."""

import json

from scrapy_newsbody import extract

HEADLINE = "Harbour inquiry opens with new evidence"
ENGLISH = (
    "<p>The council said that the repairs to the sea wall would take longer than planned, and that"
    " residents of the lower town, who have waited for two winters, would be told of any change"
    " before work starts again in the spring.</p>"
)
CHINESE = (
    "<p>市议会表示，海堤的维修工作将比原计划耗时更长，已经等待了两个冬天的老城区居民将及时得到通知，"
    "有关部门也会继续听取各方意见，并在明年春天向全部居民通报结果。</p>"
)


def page(
    line="", *, head="", title=HEADLINE, heading=None, above="", below="", text=ENGLISH, lang=""
):
    heading = f"<h1>{title}</h1>" if heading is None else heading
    return (
        f'<html lang="{lang}"><head><title>{title}</title>{head}</head><body>{above}'
        f"<main>{heading}<div>{line}</div><div>{text * 3}</div>{below}</main></body></html>"
    )


def article(line="", *, url=None, **parts):
    return extract(page(line, **parts), url)


def chinese(line="", **parts):
    return article(line, **{"title": "港口调查听证会开幕", "text": CHINESE, **parts})


def meta(name, content):
    return f'<meta name="{name}" content="{content}">'


def script(payload):
    return f'<script type="application/ld+json">{json.dumps(payload)}</script>'


def news(**properties):
    return script({"@type": "NewsArticle", **properties})
