"""Times Netron's first picture of a model, in Chromium.

The browser's own start is not counted, and the clock stops when the graph is in the document, before it is painted:
both favour Netron. Everything but the loopback server is blocked, because Netron would otherwise call home.
"""

import logging
import shutil
from pathlib import Path

import netron
import psutil
from playwright.sync_api import Error as BrowserError
from playwright.sync_api import sync_playwright

from .running import Run

LIMIT_SECONDS = 60
# The page notes the moment itself, because Playwright looks for a selector only every half second.
STOPWATCH = """new MutationObserver(() => {
    if (document.querySelector("body.default")) console.log("drawn", performance.now());
}).observe(document, {subtree: true, attributeFilter: ["class"]})"""
LOOPBACK_ONLY = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


def time_netron(program: Path) -> Run | None:
    """None if the page crashes or draws nothing within the limit. The memory is that of the largest process."""
    logging.basicConfig(level=logging.ERROR)
    host, port = netron.start(str(program), address=("127.0.0.1", 0), browse=False)
    url = f"http://{host}:{port}"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=LOOPBACK_ONLY)
        context = browser.new_context(viewport={"width": 1600, "height": 1000})
        context.add_cookies([{"name": "consent", "value": "1", "url": url}])
        context.route(lambda to: not to.startswith(url), lambda route: route.abort())
        page = context.new_page()
        page.add_init_script(STOPWATCH)
        try:
            with page.expect_console_message(
                lambda m: m.text.startswith("drawn"), timeout=LIMIT_SECONDS * 1e3
            ) as drawn:
                page.goto(url)
            largest = max(child.memory_info().rss for child in psutil.Process().children(recursive=True))
            return Run(float(drawn.value.text.split()[1]), largest / 1e6)
        except BrowserError:
            return None
        finally:
            browser.close()
            netron.stop()
