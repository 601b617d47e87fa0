"""Restore the email addresses that Cloudflare masks, as its script does in a browser."""

MASKED_ATTRIBUTE = "data-cfemail"
_MASKED_PATH = "/cdn-cgi/l/email-protection"


def unmask(code: str) -> str:
    """Return the text that *code* stands for, or an empty string if the code is damaged.

    The code is hexadecimal. Its first byte is a key, and each further byte is XORed with the key.
    """
    try:
        key, *masked = bytes.fromhex(code)
        return bytes(byte ^ key for byte in masked).decode()
    except ValueError:
        return ""


def unmask_link(href: str) -> str:
    """Return a masked ``mailto:`` link as the site wrote it, and any other *href* unchanged."""
    _, is_masked, code = href.partition(_MASKED_PATH)
    if not is_masked:
        return href
    address = unmask(code.removeprefix("#"))
    return address and f"mailto:{address}"
