import os
import shutil
from contextlib import contextmanager

import duckdb
import pytest
from playwright.sync_api import sync_playwright

from pipeline.storage.warehouse import Database, Warehouse
from tests.support import write_report

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


class Reader:
    """A browser tab on a report, which notes every complaint and request."""

    def __init__(self, page, report):
        self.page, self.complaints, self.requests = page, [], []
        page.set_default_timeout(20_000)
        page.on("console", lambda message: self.complaints.append(message.text))
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        page.goto(report.as_uri())
        page.wait_for_selector("main h1")

    def go(self, address):
        self.page.evaluate("address => location.hash = address", address)
        self.page.wait_for_selector(f'main[data-address="{address}"]')
        return self.text()

    def follow(self, selector):
        link = self.page.locator(selector).first
        address = link.get_attribute("href")
        link.click()
        self.page.wait_for_selector(f'main[data-address="{address}"]')
        return self.text()

    def back(self, address):
        self.page.go_back()
        self.page.wait_for_selector(f'main[data-address="{address}"]')

    def text(self):
        return self.page.inner_text("main")

    def table(self, label):
        """A table's cells, by heading."""
        rows = self.page.get_by_label(label, exact=True).locator("tr")
        cells = rows.evaluate_all("rows => rows.map(r => [...r.cells].map(c => c.textContent))")
        return {heading: list(column) for heading, *column in zip(*cells, strict=True)}

    def traces(self, kind):
        chart = self.page.locator(f'[data-kind="{kind}"]').first
        return chart.evaluate("chart => chart.data")

    def open_everything(self):
        self.page.evaluate(
            """() => {
                document.querySelectorAll("details").forEach(part => part.open = true);
                document.querySelectorAll(".pills button").forEach(tab => tab.click());
            }"""
        )
        self.page.wait_for_selector(".widget:not(.drawn)", state="detached")


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    # Chromium has an allocator of its own, which the one that CI preloads must not replace.
    environment = os.environ | {"LD_PRELOAD": ""}
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET, env=environment)


@pytest.fixture(scope="module")
def tabs(browser):
    """Each report's open tab. Opening one, and starting its charts, costs more than most tests."""
    return {}


@pytest.fixture
def read(browser, tabs):
    """Open a report. The test fails if the console shows anything or anything is fetched."""
    opened = []

    def open_report(report, width=1400, height=900, at=None, color_scheme="light"):
        size = {"width": width, "height": height}
        if reader := not at and tabs.get(report):
            reader.go("#/elsewhere")
            reader.page.set_viewport_size(size)
            reader.page.emulate_media(color_scheme=color_scheme)
            reader.go("#/week")
        else:
            page = browser.new_page(viewport=size, color_scheme=color_scheme)
            if at:
                page.clock.set_fixed_time(at)
            reader = tabs[at or report] = Reader(page, report)
        opened.append((reader, report))
        return reader

    yield open_report
    for reader, report in opened:
        complaints, reader.complaints[:] = reader.complaints[:], []
        assert complaints == []
        assert reader.requests == [report.as_uri()]


@pytest.fixture(scope="session")
def demo(demo_home):
    return Warehouse.open(demo_home)


@pytest.fixture(scope="session")
def demo_report(demo, tmp_path_factory):
    return write_report(demo, tmp_path_factory.mktemp("report"))


@pytest.fixture(scope="session")
def altered(demo_home, tmp_path_factory):
    """A copy of the demo's warehouse, after some SQL has changed it."""

    @contextmanager
    def copy_after(*statements):
        path = tmp_path_factory.mktemp("altered") / "copy.duckdb"
        with duckdb.connect(shutil.copyfile(demo_home.warehouse, path)) as copy:
            # Never committed, since writing the changes out takes longer than making them.
            copy.begin()
            for statement in statements:
                copy.execute(statement)
            yield Database(copy)

    return copy_after


@pytest.fixture(scope="session")
def altered_report(altered, tmp_path_factory):
    def write(*statements):
        with altered(*statements) as db:
            return write_report(db, tmp_path_factory.mktemp("report"))

    return write
