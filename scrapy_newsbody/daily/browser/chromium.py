"""Find the installed Chromium, and launch it when the first page needs it."""

import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from shutil import which
from typing import TYPE_CHECKING, Any

from scrapy.settings import Settings

from scrapy_newsbody import internals

if TYPE_CHECKING:
    from playwright.async_api import Browser

PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
NO_NETWORK = (
    # Playwright cannot intercept every connection, so every name and address fails to resolve.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    # WebRTC needs no resolver. Chromium and its headless shell name this switch differently.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)


class Chromium:
    """Raises ValueError, which says what to install, if no browser can be launched."""

    def __init__(self, settings: Settings) -> None:
        if not find_spec("scrapy_playwright"):
            raise ValueError("a browser needs an extra: pip install 'scrapy-newsbody[browser]'")
        if sys.platform == "win32" or "asyncio" not in str(settings["TWISTED_REACTOR"]).lower():
            raise ValueError("a browser needs the asyncio TWISTED_REACTOR, on Linux or macOS")
        options = settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")
        options.pop("proxy", None)
        options["args"] = [*options.get("args", ()), *NO_NETWORK]
        if not options.get("channel"):
            options["executable_path"] = _find_program(options.get("executable_path"))
        self._settings, self._options = settings, options
        self._provider: Any = None
        self._browser: Browser | None = None
        self._lock = asyncio.Lock()

    async def browser(self) -> "Browser":
        """Return the running browser. One that has crashed is launched again."""
        async with self._lock:
            if self._provider is None:
                self._provider = internals.browser_provider(self._settings, self._options)
                await self._provider.start()
            if self._browser is None or not self._browser.is_connected():
                self._browser = await self._provider.launch_browser()
            return self._browser

    async def close(self) -> None:
        if self._provider:
            await self._provider.close()  # Playwright closes its browsers as it stops.


def _find_program(given: str | None) -> str:
    program = given or next(filter(which, PROGRAMS), None)
    if not program:
        with ThreadPoolExecutor() as thread:  # The call cannot run inside an event loop.
            program = thread.submit(_playwrights_own).result()
    if path := which(program):
        return path
    raise ValueError(
        f"there is no Chromium at {given or 'any place on PATH'}. Install it with"
        " `apt-get install chromium` or `playwright install chromium`, or give its"
        " executable_path in PLAYWRIGHT_LAUNCH_OPTIONS"
    )


def _playwrights_own() -> str:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        return playwright.chromium.executable_path
