"""Tabs that work alike in Chromium, through Playwright, and in Firefox, through Marionette.

Playwright drives only its own build of Firefox, and not the one that people have.
"""

import json
import shutil
import socket
import subprocess
import time
from pathlib import Path

PATIENCE = 30


def until(found, wanted=None):
    """Wait until `found()` gives what is wanted, or else anything true, and give that."""
    deadline = time.monotonic() + PATIENCE
    while not ((value := found()) if wanted is None else (value := found()) == wanted):
        assert time.monotonic() < deadline, f"{value!r:.300} is not {wanted or 'true'!r:.300}"
        time.sleep(0.01)
    return value


class Tab:
    """What a person does in a tab. Each browser supplies the methods that begin with _."""

    def open(self, address):
        self._go(address)
        return self._ready()

    def reload(self):
        self._reload()
        return self._ready()

    def _ready(self):
        until(lambda: self.run("document.querySelector('main')?.inert === false"))
        return self

    def text(self, element):
        return self.run(f"(e => e.value ?? e.innerText)(document.getElementById('{element}'))")

    def is_shown(self, element):
        return self.run(f"document.getElementById('{element}').checkVisibility()")

    def says(self, words, element="notice"):
        until(lambda: words in (text := self.text(element)) or text, True)

    def type(self, **texts):
        for element, text in texts.items():
            self.run(
                f"(e => {{ e.focus(); e.select(); }})(document.getElementById('{element}')),"
                f"document.execCommand('insertText', false, {json.dumps(text)})"
            )

    def choose(self, element, value):
        until(lambda: self.run(f"!!document.querySelector('#{element} [value=\"{value}\"]')"))
        self._choose(element, value)

    def click(self, label, within=""):
        self._click(f"{within}//*[self::button or self::summary][normalize-space()='{label}']")

    def download(self, label, within=""):
        """The name and the text of the file that a button gives."""
        return self._download(lambda: self.click(label, within))

    def download_from_menu(self, label):
        self.click("Download")
        return self.download(label)

    def earlier(self):
        """The texts of each entry in the list of earlier work."""
        self._show_earlier()
        entries = self.run(
            "[...document.querySelectorAll('#earlier li')]"
            ".map(entry => [...entry.querySelectorAll('pre')].map(part => part.textContent))"
        )
        self.click("Close", "//dialog")
        return entries

    def restore(self, text, button="Restore"):
        """Press a button of the entry that has this text."""
        self._show_earlier()
        self.click(button, f"//dialog//li[.//pre[contains(., '{text}')]]")

    def _show_earlier(self):
        self.click("Earlier work")
        until(lambda: self.is_shown("earlier"))

    def answer(self, reply):
        """Give this reply to each question from now on, and keep the questions in `asked`."""
        confirm = f"question => (window.asked.push(question), {json.dumps(reply)})"
        self.run(f"window.asked = [], window.confirm = {confirm}, 0")


class ChromiumTab(Tab):
    def __init__(self, new_page):
        self._page = page = new_page()
        self.run, self._go, self._reload = page.evaluate, page.goto, page.reload
        self.close = page.close

    def _click(self, path):
        self._page.bring_to_front()  # Behind another, it draws a frame only once a second.
        self._page.locator(f"xpath={path}").locator("visible=true").click()

    def _choose(self, element, value):
        self._page.select_option(f"#{element}", value)

    def upload(self, element, path):
        self._page.set_input_files(f"#{element}", path)

    def _download(self, cause):
        with self._page.expect_download() as download:
            cause()
        text = Path(download.value.path()).read_text(encoding="utf-8")
        return download.value.suggested_filename, text


class Firefox:
    """A headless Firefox with a profile in this folder."""

    def __init__(self, program, folder):
        from marionette_driver.marionette import Marionette

        self.downloads = folder / "downloads"
        self.downloads.mkdir()
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        settings = {
            "marionette.port": port,
            "browser.download.folderList": 2,
            "browser.download.dir": str(self.downloads),
            "browser.download.alwaysOpenPanel": False,
        }
        lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in settings.items())
        (folder / "user.js").write_text("".join(lines))
        command = [program, "--headless", "--marionette", "--no-remote", "--profile", folder]
        self._process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        try:
            self.driver = Marionette("127.0.0.1", port)
            self.driver.start_session(timeout=4 * PATIENCE)
        except BaseException:
            self.quit()
            raise
        self._first = self.driver.current_window_handle

    def new_window(self):
        self.driver.switch_to_window(self._first)
        return self.driver.open("tab")["handle"]

    def clear(self, address):
        """Close the tabs, and forget what was stored for this address."""
        for window in set(self.driver.window_handles) - {self._first}:
            self.driver.switch_to_window(window)
            self.driver.close()
        self.driver.switch_to_window(self._first)
        self.driver.navigate(f"{address}icon.svg")
        self.driver.execute_script("localStorage.clear()", sandbox=None)

    def quit(self):
        with self._process:
            self._process.terminate()


class FirefoxTab(Tab):
    def __init__(self, firefox):
        self._firefox, self._window = firefox, firefox.new_window()

    @property
    def _driver(self):
        driver = self._firefox.driver
        if driver.window != self._window:
            driver.switch_to_window(self._window)
        return driver

    def run(self, expression):
        return self._driver.execute_script(f"return ({expression})", sandbox=None)

    def _go(self, address):
        self._driver.navigate(address)

    def _reload(self):
        self._driver.refresh()

    def close(self):
        self._driver.close()

    def _click(self, path):
        def shown():
            return [e for e in self._driver.find_elements("xpath", path) if e.is_displayed()]

        (element,) = until(shown)
        element.click()

    def _choose(self, element, value):
        self._driver.find_element("css selector", f'#{element} [value="{value}"]').click()

    def upload(self, element, path):
        self._driver.find_element("id", element).send_keys(str(path))

    def _download(self, cause):
        folder = self._firefox.downloads
        shutil.rmtree(folder)
        folder.mkdir()
        cause()

        def whole():
            files = list(folder.iterdir())
            is_whole = len(files) == 1 and files[0].suffix != ".part" and files[0].stat().st_size
            return is_whole and files[0]

        path = until(whole)
        return path.name, path.read_text(encoding="utf-8")
