"""One server, and one browser of each kind, for all tests here. Each finds their storage empty."""

import shutil
from functools import partial

import pytest
from browsers import ChromiumTab, Firefox, FirefoxTab
from cases import EXAMPLES
from driving import Server, Workbench

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
DESKTOP = {"width": 1280, "height": 800}
# With the workbench's own policy, a page needs no new process.
ISOLATED = {"Content-Type": "text/html", "Cross-Origin-Opener-Policy": "same-origin"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that drives a browser takes seconds."""
    for item in items:
        if {"chromium", "new_tab"}.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    pytest.importorskip("tornado")
    path = tmp_path_factory.mktemp("served") / "mine.kb"
    path.touch()
    with Server(path) as server:
        yield server


@pytest.fixture
def server(shared_server):
    """The server, whose file holds the birds."""
    shared_server.path.write_bytes((EXAMPLES / "birds.kb").read_bytes())
    return shared_server


@pytest.fixture(scope="session")
def chromium():
    """The one profile, with a list of scripts' errors and breaches of the security policy."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not CHROMIUM:
        pytest.skip("Chromium is absent")
    playwright.expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        browser, faults = driver.chromium.launch(executable_path=CHROMIUM), []
        context = browser.new_context(viewport=DESKTOP)
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.on("console", lambda m: "Security Policy" in m.text and faults.append(m.text))
        yield context, faults


@pytest.fixture
def new_page(chromium):
    """Gives pages. Opening one is slow, so those that earlier tests left are used again."""
    context, faults = chromium
    spare, taken = context.pages, []

    def new_page():
        taken.append(spare.pop() if spare else context.new_page())
        taken[-1].bring_to_front()
        return taken[-1]

    yield new_page
    for page in taken:
        if not page.is_closed():
            _clear(page)
    found, faults[:] = faults[:], []
    assert not found


def _clear(page):
    page.emulate_media(media="screen", color_scheme="light")
    page.set_viewport_size(DESKTOP)
    if page.url.startswith("http") and page.url.endswith("/"):
        # This has the page's address, but no script that could store anything again.
        page.route("**/blank", lambda route: route.fulfill(headers=ISOLATED, body=""), times=1)
        page.goto(f"{page.url}blank")
        page.evaluate("localStorage.clear(), sessionStorage.clear()")


@pytest.fixture
def bench(new_page, server):
    return Workbench(new_page(), server.address)


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    pytest.importorskip("marionette_driver")
    if not FIREFOX:
        pytest.skip("Firefox is absent")
    firefox = Firefox(FIREFOX, tmp_path_factory.mktemp("firefox"))
    yield firefox
    firefox.quit()


@pytest.fixture(params=["chromium", "firefox"])
def new_tab(request, server):
    """Opens a tab at an address, by default the server's, in each browser in turn."""
    if request.param == "chromium":
        blank = partial(ChromiumTab, request.getfixturevalue("new_page"))
    else:
        blank = partial(FirefoxTab, firefox := request.getfixturevalue("firefox"))
        request.addfinalizer(lambda: firefox.clear(server.address))
    return lambda address=server.address: blank().open(address)
