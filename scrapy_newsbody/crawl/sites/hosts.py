"""Host names, in the one spelling that rules, memory and health are keyed by."""

import re
from contextlib import suppress
from urllib.parse import urlsplit

_DOMAIN = re.compile(r"[\w-]+(?:\.[\w-]+)*")


def host_of(url: str) -> str:
    return _normalized(urlsplit(url).hostname or "")


def domains_of(host: str) -> list[str]:
    """Return the domains that cover *host*, from the host itself to the widest."""
    labels = host.split(".")
    return [".".join(labels[start:]) for start in range(len(labels))]


def parse_domain(text: object) -> str:
    if isinstance(text, str) and _DOMAIN.fullmatch(domain := _normalized(text)):
        return domain
    raise ValueError(f"expected a domain such as 'example.com', not {text!r}")


def _normalized(host: str) -> str:
    host = host.lower().strip(".")
    with suppress(UnicodeError):
        return host.encode("idna").decode()
    return host
