"""A whole round in each browser, through a reload and a host that is killed, and then its review."""

import unittest
from contextlib import ExitStack

from host import Bob, Host
from page import Page, firefox, webkit
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.remote.webdriver import WebDriver


def bob_drops(page: Page, bob: Bob, moves: str) -> None:
    """Bob plays the last of these moves."""
    bob.sees_moves(moves[:-1])
    bob.act("drop", column=int(moves[-1]))
    page.has_board(moves)


class Round(unittest.TestCase):
    def test_firefox(self) -> None:
        self.play_in(firefox())

    def test_webkit(self) -> None:
        self.play_in(webkit())

    def play_in(self, browser: WebDriver) -> None:
        cleanup = self.enterContext(ExitStack())
        host = Host(cleanup)
        page = Page(cleanup, browser, host)
        bob = Bob(cleanup, host)
        page.open()
        page.enter("Zoë")
        bob.sees_both_online()
        page.shows("Bob")
        bob_drops(page, bob, "2")
        page.click_column(1)
        bob_drops(page, bob, "212")

        browser.refresh()
        page.has_board("212")
        ActionChains(browser).send_keys("1").perform()
        bob.sees_moves("2121")

        host.kill()
        host.start()
        bob = Bob(cleanup, host)
        bob.sees_both_online()
        bob_drops(page, bob, "21212")
        page.click_column(1)
        bob_drops(page, bob, "2121213")
        page.save_screenshot("round")

        page.click_column(1)
        bob.sees_moves("21212131")
        page.has_board("21212131")
        page.save_screenshot("won")
        self.assertEqual([(seat["name"], seat["wins"]) for seat in bob.state["players"]], [("Bob", 0), ("Zoë", 1)])

        page.press("Review")
        page.shows("What was better?")
        page.press("Show the answer")
        page.button("Play it out")
        page.save_screenshot("review")
        self.assertTrue(page.dialog_fits())
