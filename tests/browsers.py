"""Firefox and WebKit, driven by Selenium. Chromium is the `browser` fixture in conftest.py.

Each driver is named by its path, so that Selenium never goes to the network for one.
"""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.support.wait import WebDriverWait

ENGINES = ("firefox", "webkit")


def program(*names: str) -> str:
    """The path of the first that is installed. Without one a test skips, but in CI it fails."""
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"{names[0]} is not on the PATH: docs/contributing.md says how to install it")
    return path


@contextmanager
def driven(engine: str) -> Iterator[WebDriver]:
    with ExitStack() as stack:
        yield stack.enter_context(_firefox() if engine == "firefox" else _webkit(stack))


def resize(driver: WebDriver, width: int, height: int) -> None:
    """Give the page this size. The window is larger by its frame."""
    frame = driver.execute_script("return [outerWidth - innerWidth, outerHeight - innerHeight]")
    driver.set_window_size(width + frame[0], height + frame[1])
    WebDriverWait(driver, 60).until(lambda _: driver.execute_script("return innerWidth") == width)


def _firefox() -> WebDriver:
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox", "firefox-esr")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def _webkit(stack: ExitStack) -> WebDriver:
    """WebKitGTK has no headless mode, so it gets a display of its own."""
    path = program("WebKitWebDriver")
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1600x1200x24"]
    screen = stack.enter_context(
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    )
    stack.callback(screen.terminate)
    display = {"DISPLAY": f":{screen.stdout.readline().strip()}", "GDK_BACKEND": "x11"}
    service = webdriver.WebKitGTKService(path, env=os.environ | display)
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)
