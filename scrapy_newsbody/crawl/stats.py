"""Every stat that a crawl can have."""

from enum import StrEnum


class Stat(StrEnum):
    FILLED = "newsbody/items/filled"
    DROPPED = "newsbody/items/dropped"

    PASSED_HAS_BODY = "newsbody/items/passed/has_body"
    PASSED_NO_BODY_FIELD = "newsbody/items/passed/no_body_field"
    PASSED_ERRBACK = "newsbody/items/passed/errback"
    PASSED_NO_RESPONSE = "newsbody/items/passed/no_response"
    PASSED_BAD_STATUS = "newsbody/items/passed/bad_status"
    PASSED_NOT_HTML = "newsbody/items/passed/not_html"
    PASSED_DISABLED = "newsbody/items/passed/disabled"
    PASSED_LIMIT_EXCEEDED = "newsbody/items/passed/limit_exceeded"
    PASSED_FAILED = "newsbody/items/passed/failed"

    EXTRACTED = "newsbody/pages/extracted"
    LIMIT_EXCEEDED = "newsbody/pages/limit_exceeded"
    FAILED = "newsbody/pages/failed"
    SELECTOR_MISSED = "newsbody/pages/selector_missed"

    FIELDS_FAILED = "newsbody/fields/failed"
    WORKERS_REPLACED = "newsbody/workers/replaced"
    LINES_LEARNED = "newsbody/site_memory/lines_learned"
    UNHEALTHY_HOSTS = "newsbody/site_health/unhealthy_hosts"
