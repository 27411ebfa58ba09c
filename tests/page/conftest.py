"""Serves `target/web` from a sub-path, with no special headers, and opens it in a headless Chromium."""

import shutil
import threading
import time
import tomllib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
FLAGS = ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-component-update"]
expect.set_options(timeout=60_000)


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Site:
    def __init__(self):
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=ROOT))
        self.address = f"http://127.0.0.1:{self.server.server_port}/target/web/"
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()


class Tab:
    def __init__(self, profile, address):
        self.page = profile.new_page()
        self.page.set_default_timeout(60_000)
        self.notice, self.message = self.page.locator("#notice"), self.page.locator("#message")
        self.page.goto(address)

    def ready(self):
        expect(self.page.locator("#cover")).to_be_hidden()
        return self.settle(8)

    def settle(self, frames=4):
        for _ in range(frames):
            self.page.evaluate("new Promise(requestAnimationFrame)")
            time.sleep(0.02)
        return self

    def click(self, x, y):
        self.page.mouse.move(x, y)
        self.settle()
        self.page.mouse.click(x, y)
        return self.settle()

    def press(self, keys):
        *held, key = keys.split("+")
        for each in held:
            self.page.keyboard.down(each)
        self.page.keyboard.press(key)
        self.settle()
        for each in held:
            self.page.keyboard.up(each)
        return self.settle()

    def saved(self):
        with self.page.expect_download() as download:
            self.press("Control+s")
        return tomllib.loads(download.value.path().read_text("utf-8"))

    def shared(self):
        self.press("Control+k")
        return self.page.evaluate("navigator.clipboard.readText()")


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)


@pytest.fixture
def site():
    site = Site()
    yield site
    site.close()


@pytest.fixture
def profile(browser, site):
    """Makes fresh profiles, and checks that none has asked another host for anything."""
    made, asked = [], []

    def make(**options):
        usual = {"viewport": {"width": 900, "height": 560}, "permissions": ["clipboard-read", "clipboard-write"]}
        made.append(browser.new_context(**(usual | {"locale": "en-GB"} | options)))
        made[-1].on("request", lambda request: asked.append(request.url))
        return made[-1]

    yield make
    for each in made:
        each.close()
    assert [url for url in asked if not url.removeprefix("blob:").startswith(site.address.split("/target")[0])] == []
