"""Why a page is no article, in words."""

from scrapy_newsbody.article import Article
from scrapy_newsbody.stages.verdicts import DropReason

_MEANINGS: dict[str | None, str] = {
    DropReason.LISTING: "it is a list of other pages",
    DropReason.NOTICE: "it is a notice, such as an error page or a bot check",
    DropReason.NEEDS_BROWSER: "its text is written by a script, so fetch it with a browser",
}


def describe_drop(article: Article, min_cluster_size: int) -> str:
    too_short = (
        f"its size, {article.cluster_size:,}, is below "
        f"NEWSBODY_MIN_CLUSTER_SIZE ({min_cluster_size:,})"
    )
    name = article.drop_reason or DropReason.TOO_SHORT  # A user's extractor may give none.
    return f"{name}: {_MEANINGS.get(name, too_short)}"
