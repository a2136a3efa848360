import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.running import running

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def server():
    with running() as started:
        yield started


@pytest.fixture(scope="module")  # one Playwright at a time, and other areas start their own
def browser(program):
    chromium = program("chromium")
    expect.set_options(timeout=20_000)  # a busy machine is no failure
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser, server):
    """A new visitor. A script error, a breach of the policy or a foreign request fails the test."""
    faults = []
    with browser.new_context(base_url=server.address) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: server.address in sent.url or faults.append(sent.url))
        yield page
    assert not faults
