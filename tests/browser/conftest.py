import os

import pytest
from playwright.sync_api import expect

from benchmarks import harness

expect.set_options(timeout=60_000)  # the server may be compiling


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker takes all the browser tests, and so starts one server and one browser."""
    for item in items:
        if "lab" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("browser"))


class Lab:
    """The page, as a user handles it."""

    def __init__(self, page, url):
        self.page, self.url, self.faults, self.requests = page, url, [], []
        page.set_default_timeout(60_000)
        page.on("console", lambda m: m.type == "error" and self.faults.append(m.text))
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("request", lambda request: self.requests.append(request.url))

    def open(self, link="", state="done"):
        self.page.goto(f"{self.url}#{link}")
        self.wait(state)

    def wait(self, state="done"):
        self.page.wait_for_selector(f"#status[data-state={state}]", timeout=120_000)

    def click(self, name, role="button", position=0, state="done"):
        self.page.get_by_role(role, name=name, exact=True).nth(position).click()
        self.wait(state)

    def field(self, name, position=0):
        return self.page.locator(f"#form [data-field={name}]").nth(position)

    def curves(self):
        """The figure's named traces."""
        traces = self.page.evaluate("document.querySelector('#figure .js-plotly-plot').data")
        return {trace["name"]: trace for trace in traces if "name" in trace}

    def text(self, selector):
        return self.page.inner_text(selector)

    def export(self, item):
        self.page.get_by_role("button", name="Export").click()
        with self.page.expect_download() as download:
            self.page.get_by_role("menuitem", name=item).click()
        return download.value.path().read_bytes()

    def choose_file(self, target, name, content):
        with self.page.expect_file_chooser() as chooser:
            target.click()
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})


@pytest.fixture(scope="session")
def browser():
    if not harness.find_browser():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(harness.NO_BROWSER)
    with harness.browser() as launched:
        yield launched


@pytest.fixture(scope="session")
def url(browser):
    with harness.server() as (address, _):
        yield address


@pytest.fixture(scope="session")
def context(browser):
    permissions = ["clipboard-read", "clipboard-write"]
    return browser.new_context(viewport={"width": 1366, "height": 768}, permissions=permissions)


@pytest.fixture
def lab(context, url):
    lab = Lab(context.new_page(), url)
    yield lab
    lab.page.close()
    assert lab.faults == []
    assert [
        to
        for to in lab.requests
        if not to.removeprefix("blob:").startswith(("http://127.0.0.1:", "data:"))
    ] == []
