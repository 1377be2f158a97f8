"""Random keys, clicks and dialogs. The `context` fixture fails the test at any error."""

from random import Random

import pytest

KEYS = [
    "ArrowUp",
    "ArrowDown",
    "ArrowLeft",
    "ArrowRight",
    "Space",
    "Enter",
    "Escape",
    "Home",
    "End",
    "f",
    "m",
    "h",
    "u",
    "r",
    "n",
    "p",
]
CLICK_SCRIPT = """(fraction) => {
  const scope = [...document.querySelectorAll("dialog[open]")].pop() ?? document;
  const controls = [...scope.querySelectorAll("button:enabled, input")];
  const visible = controls.filter((control) => control.checkVisibility());
  visible[Math.floor(fraction * visible.length)].click();
}"""


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_random_input_raises_no_error(driver, page, screen):
    rng = Random(screen)
    size = page.viewport_size
    # Following the link would leave the game.
    page.evaluate("document.querySelector('nav a').remove()")
    for _ in range(200):
        page.keyboard.press(rng.choice(KEYS))
        position = rng.randrange(size["width"]), rng.randrange(size["height"])
        page.mouse.click(*position, button=rng.choice(["left", "right"]))
        page.evaluate(CLICK_SCRIPT, rng.random())
    assert page.locator("#failure").is_hidden()
    assert driver.read_nvm().startswith(b"MSW")
