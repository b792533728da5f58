"""Checks a screen's accessibility in both themes. With SCREENSHOTS=folder it saves pictures."""

import os

OVERFLOWING = """() => [document.documentElement, ...document.querySelectorAll("dialog")]
    .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.tagName)"""
# Contrast cannot be judged in the middle of a fade.
ANIMATIONS_END = """() => Promise.allSettled(document.getAnimations()
    .filter((each) => each.effect.getComputedTiming().endTime !== Infinity)
    .map((each) => each.finished)).then(() => null)"""


async def accessibility_faults(page, axe, screen, full_page=True):
    """Return axe's serious violations, and every box that scrolls sideways."""
    faults = []
    if not await page.evaluate("Boolean(window.axe)"):
        await page.evaluate(axe + "; null")
    for scheme in ("light", "dark"):
        await page.emulate_media(color_scheme=scheme)
        await page.evaluate(ANIMATIONS_END)
        faults += [(scheme, "overflows", box) for box in await page.evaluate(OVERFLOWING)]
        if folder := os.environ.get("SCREENSHOTS"):
            path = f"{folder}/{screen}-{page.viewport_size['width']}-{scheme}.png"
            await page.screenshot(path=path, full_page=full_page)
        found = (await page.evaluate("axe.run({resultTypes: ['violations']})"))["violations"]
        faults += [
            (scheme, violation["id"], violation["nodes"][0]["html"][:150])
            for violation in found
            if violation["impact"] in ("serious", "critical")
        ]
    return faults
