"""Checks a screen's accessibility in both themes. With SCREENSHOTS=folder it saves pictures."""

import os

OVERFLOWING = """() => [document.documentElement, ...document.querySelectorAll("dialog")]
    .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.tagName)"""
# Contrast cannot be judged in the middle of a fade.
ANIMATIONS_END = """() => Promise.allSettled(document.getAnimations()
    .filter((each) => each.effect.getComputedTiming().endTime !== Infinity)
    .map((each) => each.finished)).then(() => null)"""
# The visible texts that are drawn under 12 px, with those of SVG and of ::before and ::after.
SMALL_TEXT = """() => [...document.body.querySelectorAll("*")].flatMap((element) => {
    if (element.closest(".sr-only") || !element.checkVisibility({ visibilityProperty: true }))
        return [];
    const own = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
    const { a = 1, b = 0 } = element.getScreenCTM?.() ?? {};
    return [null, "::before", "::after"].flatMap((part) => {
        const { content, fontSize } = getComputedStyle(element, part);
        const text = part ? /^"(.*?)"/.exec(content)?.[1] : own.map((node) => node.data).join("");
        const size = parseFloat(fontSize) * Math.hypot(a, b);
        const where = `${element.localName}.${element.getAttribute("class") ?? ""}${part ?? ""}`;
        return text?.trim() && size < 11.95 ? [`${size.toFixed(1)} px in ${where}`] : [];
    });
})"""
# A theme changes nothing but colours, so the second is checked only by the rules that read them.
AXE_RULES = {"light": {}, "dark": {"runOnly": ["color-contrast", "link-in-text-block"]}}
VIOLATIONS = """async (rules) =>
    (await axe.run({ ...rules, resultTypes: ["violations"] })).violations"""


async def small_texts(page):
    """Return the size and the place of each kind of text that is under 12 px."""
    return sorted(set(await page.evaluate(SMALL_TEXT)))


async def save_screenshot(page, screen, scheme, full_page=False):
    if folder := os.environ.get("SCREENSHOTS"):
        path = f"{folder}/{screen}-{page.viewport_size['width']}-{scheme}.png"
        await page.screenshot(path=path, full_page=full_page)


async def accessibility_faults(page, axe, screen, full_page=True):
    """Return axe's serious violations, every box that scrolls sideways, and any small text."""
    faults = []
    if not await page.evaluate("Boolean(window.axe)"):
        await page.evaluate(axe + "; null")
    for scheme, rules in AXE_RULES.items():
        await page.emulate_media(color_scheme=scheme)
        await page.evaluate(ANIMATIONS_END)
        faults += [(scheme, "overflows", box) for box in await page.evaluate(OVERFLOWING)]
        await save_screenshot(page, screen, scheme, full_page)
        found = await page.evaluate(VIOLATIONS, rules)
        faults += [
            (scheme, violation["id"], violation["nodes"][0]["html"][:150])
            for violation in found
            if violation["impact"] in ("serious", "critical")
        ]
    return faults + [("both", "small text", text) for text in await small_texts(page)]
