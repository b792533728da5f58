"""The guided first game, from the lobby's button to the offer of the next match."""

import re

import pytest
from playwright.async_api import expect

from tests.support.house import house_bot
from tests.support.pages import game_card, in_match, press
from tests.support.screens import accessibility_faults
from tests.support.wire import eventually

pytestmark = pytest.mark.slow

IS_SCROLLED_AWAY = """() => [".coach", ".table > :has(.player-label)"]
    .some((part) => document.querySelector(part).getBoundingClientRect().bottom > innerHeight)"""


class Learner:
    """A guest in a guided game, who keeps what the coach has said."""

    def __init__(self, page):
        self.page = page
        self.coach = page.get_by_role("region", name="Coach")
        self.text = self.coach.get_by_role("status")
        self.lessons = []

    @classmethod
    async def start(cls, server, browser, title, **options):
        page = await browser.open(server, reduced_motion="reduce", **options)
        await press(game_card(page, title), "Learn to play", exact=False)
        await in_match(page)
        return cls(page)

    async def read_lessons(self, go_on):
        """Read each lesson, and return what the coach then says about the learner's move."""
        while True:
            await expect(self.text).to_have_text(re.compile(r"N for (Next|Suggest)\.$|^Try "))
            said = await self.text.text_content()
            if not said.endswith("N for Next."):
                return said
            self.lessons.append(said)
            await expect(self.page.locator("[data-coached]").first, said).to_be_in_viewport()
            assert not await self.page.evaluate(IS_SCROLLED_AWAY), said
            await go_on()
            await expect(self.text).not_to_have_text(said)

    def was_taught(self, words):
        return any(words in lesson for lesson in self.lessons)


async def test_a_guest_learns_token_battle_on_a_phone(server, browser, axe):
    # The starter deck has no card that gives an extra turn, so the bot replies to every move.
    async with house_bot(server, deck=None):
        learner = await Learner.start(
            server, browser, "Token Battle", width=390, height=664, has_touch=True
        )
        page, coach = learner.page, learner.coach
        go_on = coach.get_by_role("button", name="Next").tap
        await expect(learner.text).to_contain_text("the higher score wins")
        assert await accessibility_faults(page, axe, "guided-game") == []

        advice = await learner.read_lessons(go_on)
        card, cell = re.search(r"Try (.+) on the marked cell, (\w\d)", advice).groups()
        await expect(page.locator(f"[data-cell={cell}]")).to_contain_class("suggested")
        await page.locator("[data-stack]", has_text=card).tap()
        for _ in range(2):
            await page.locator(f"[data-cell={cell}]").tap()
        await expect(learner.text).to_contain_text("earn again")

        # The bot replies meanwhile, but the board stays on the move that is being explained.
        moves_shown = await page.locator(".move").count()
        path = f"/matches/{await in_match(page)}/states"

        async def has_replied():
            return (await server.get(path))["states"][-1]["turn"] > moves_shown

        await eventually(has_replied)
        await page.reload()
        await expect(learner.text).to_contain_text("earn again")
        await expect(page.locator(".move")).to_have_count(moves_shown)
        await learner.read_lessons(go_on)
        assert await page.locator(".move").count() > moves_shown
        for words in ("income", "your stacks", "earn again", "Stacks only rotate", "hidden"):
            assert learner.was_taught(words), words
        assert len(set(learner.lessons)) == len(learner.lessons)

        await press(page, "Resign")
        await press(page.get_by_role("dialog"), "Resign")
        await expect(learner.text).to_contain_text("without the coach")
        first = await server.get(f"/matches/{await in_match(page)}")
        assert (first["rated"], first["clock"]) == (False, None)
        await press(coach, "Play Beginner")
        await expect(page).not_to_have_url(re.compile(first["id"]))
        await expect(page.get_by_text("Your move.")).to_be_visible()
        await expect(coach).to_have_count(0)


async def test_arcomage_is_learnt_by_keyboard_and_the_coach_can_be_skipped(server, browser):
    async with house_bot(server):
        learner = await Learner.start(server, browser, "Arcomage")
        page, address = learner.page, learner.page.url

        def go_on():
            return page.keyboard.press("n")

        advice = await learner.read_lessons(go_on)
        assert learner.was_taught("Build it up to 50") and learner.was_taught("This is your hand")
        place, key = re.search(r"Press (\d).* (Enter|D)\b", advice).groups()
        await page.keyboard.press(place)
        await page.keyboard.press(key)
        await expect(page.locator(".move.near")).to_have_count(1)

        await press(page, "Skip the coach")
        await expect(learner.coach).to_have_count(0)
        await page.locator("[data-move]").first.wait_for()
        await page.reload()
        await page.locator("[data-move]").first.wait_for()
        await expect(learner.coach).to_have_count(0)

        await page.get_by_role("link", name="Duelhall").click()
        await press(game_card(page, "Arcomage"), "Learn to play", exact=False)
        await expect(learner.coach).to_be_visible()
        assert page.url == address
        await expect(learner.text).not_to_contain_text("Welcome")


async def test_a_move_made_during_a_lesson_ends_that_lesson(server, browser):
    async with house_bot(server, deck=None):
        learner = await Learner.start(server, browser, "Token Battle")
        page = learner.page
        # The learner is to move during the first lesson, or else during that on the bot's move.
        states = (await server.get(f"/matches/{await in_match(page)}/states"))["states"]
        is_second = states[0]["players"][0] == "house-novice"
        for words in ("Welcome", "blue circles", "two figures", "your cards") if is_second else ():
            await expect(learner.text).to_contain_text(words)
            await page.keyboard.press("n")
        lesson = "stay hidden" if is_second else "Welcome"
        await expect(learner.text).to_contain_text(lesson)
        await page.locator("[data-move]").first.click()
        await expect(page.locator(".move.near")).to_have_count(1)
        await learner.read_lessons(lambda: page.keyboard.press("n"))
        assert learner.was_taught("earn again")
        assert not learner.was_taught(lesson)
