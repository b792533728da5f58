"""Stock Firefox, driven through Marionette, as Playwright can only drive a build of its own."""

import os
import shutil
from contextlib import contextmanager

from marionette_driver import By, Wait, errors
from marionette_driver.marionette import Marionette

from tests.support.wire import TIMEOUT_S

PREFERENCES = {
    "network.dns.disabled": True,  # It reaches nothing but the test's own server.
    "network.proxy.type": 0,
    "ui.prefersReducedMotion": 1,
    "dom.disable_beforeunload": True,
}
NOTE_ERRORS = """
    const note = (what) => (sessionStorage.errors = `${sessionStorage.errors ?? ""}${what}\\n`);
    addEventListener("error", (event) => note(event.message));
    addEventListener("unhandledrejection", (event) => note(event.reason));
    addEventListener("securitypolicyviolation", (event) => note(event.violatedDirective));
"""
# The page redraws often, so an element may be gone or covered by the time it is used.
REDRAWN = (
    errors.NoSuchElementException,
    errors.StaleElementException,
    errors.ElementClickInterceptedException,
    errors.ElementNotInteractableException,
)


class Firefox:
    """Every method blocks, so a test with a server in its own loop calls them in a thread."""

    def __init__(self, driver):
        self.driver = driver

    def open(self, url):
        self.check_for_errors()
        self.driver.navigate(url)
        self.driver.execute_script(NOTE_ERRORS, sandbox=None)

    def check_for_errors(self):
        if self.driver.get_url().startswith("http"):
            assert not self.driver.execute_script("return sessionStorage.errors", sandbox=None)

    def until(self, check, what):
        wait = Wait(self.driver, timeout=TIMEOUT_S, interval=0.02, ignored_exceptions=REDRAWN)
        return wait.until(lambda _: check(), message=f"waiting for {what}")

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector):
        return self.until(lambda: self.all(selector), selector)[0]

    def click(self, selector, by=By.CSS_SELECTOR):
        self.until(lambda: self.driver.find_element(by, selector).click() or True, selector)

    def press(self, label, within=""):
        """Clicks the button or link with that label. `within` is an XPath."""
        named = f"normalize-space()='{label}' or @aria-label='{label}'"
        self.click(f"{within}//*[self::button or self::a][{named}][not(@disabled)]", By.XPATH)

    def type(self, label, text):
        path = f"//label[starts-with(normalize-space(), '{label}')]//input"
        box = self.until(lambda: self.driver.find_element(By.XPATH, path), label)
        box.clear()
        box.send_keys(text)

    def shows(self, selector, text):
        self.until(lambda: any(text in each.text for each in self.all(selector)), repr(text))


@contextmanager
def running_firefox(folder):
    found = filter(None, map(shutil.which, ["firefox-esr", "firefox"]))
    program = os.environ.get("FIREFOX") or next(found, None)
    assert program, "install Firefox, or name it in the variable FIREFOX"
    driver = Marionette(
        bin=os.path.realpath(program),
        port=0,
        headless=True,
        prefs=PREFERENCES,
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
        startup_timeout=TIMEOUT_S,
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=1366, height=768)
        yield Firefox(driver)
    finally:
        driver.cleanup()
