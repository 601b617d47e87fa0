"""Every stat that a crawl can have."""

from enum import StrEnum

from scrapy_newsbody.stages.verdicts import DropReason


class Stat(StrEnum):
    FILLED = "newsbody/items/filled"
    DROPPED = "newsbody/items/dropped"
    DROPPED_DUPLICATE = "newsbody/items/dropped_duplicate"
    DROPPED_OLD = "newsbody/items/dropped_old"
    DROPPED_FILTERED = "newsbody/items/dropped_filtered"
    DROPPED_UNCHANGED = "newsbody/items/dropped_unchanged"
    DROPPED_PENDING = "newsbody/items/dropped_pending"

    PASSED_HAS_BODY = "newsbody/items/passed/has_body"
    PASSED_NO_BODY_FIELD = "newsbody/items/passed/no_body_field"
    PASSED_ERRBACK = "newsbody/items/passed/errback"
    PASSED_NO_RESPONSE = "newsbody/items/passed/no_response"
    PASSED_OTHER_PAGE = "newsbody/items/passed/other_page"
    PASSED_BAD_STATUS = "newsbody/items/passed/bad_status"
    PASSED_NOT_HTML = "newsbody/items/passed/not_html"
    PASSED_DISABLED = "newsbody/items/passed/disabled"
    PASSED_LIMIT_EXCEEDED = "newsbody/items/passed/limit_exceeded"
    PASSED_FAILED = "newsbody/items/passed/failed"

    TOO_SHORT = "newsbody/drop_reason/too_short"
    LISTING = "newsbody/drop_reason/listing"
    NOTICE = "newsbody/drop_reason/notice"
    NEEDS_BROWSER = "newsbody/drop_reason/needs_browser"

    EXTRACTED = "newsbody/pages/extracted"
    LIMIT_EXCEEDED = "newsbody/pages/limit_exceeded"
    FAILED = "newsbody/pages/failed"
    GARBLED = "newsbody/pages/garbled"
    SELECTOR_MISSED = "newsbody/pages/selector_missed"

    PAGES_JOINED = "newsbody/further_pages/joined"
    JOIN_FAILED = "newsbody/further_pages/failed"
    JOIN_REJECTED = "newsbody/further_pages/rejected"
    MAX_PAGES_REACHED = "newsbody/further_pages/max_pages_reached"

    DUPLICATES = "newsbody/copies/found"
    STORE_SKIPPED = "newsbody/store/skipped"
    STORE_CHANGED = "newsbody/store/changed"
    LISTED_OLD = "newsbody/spider/listed_old"
    LINKS_FAILED = "newsbody/spider/links_failed"
    SITES_CUT_SHORT = "newsbody/spider/sites_cut_short"

    FIELDS_FAILED = "newsbody/fields/failed"
    WORKERS_REPLACED = "newsbody/workers/replaced"
    LINES_LEARNED = "newsbody/site_memory/lines_learned"
    UNHEALTHY_HOSTS = "newsbody/site_health/unhealthy_hosts"


DROP_STATS = {reason.value: Stat[reason.name] for reason in DropReason}
