"""Driving a seat's page in Playwright."""

from contextlib import contextmanager
from pathlib import Path

PLAYER = Path(__file__).with_name("player.js")
SIZES = {"desktop": (1280, 800), "phone": (390, 720), "sideways": (844, 390)}
HOSTILE = "<img src=x onerror='window.hacked=1'>"


def new_page(browser, size, is_newcomer=False, **settings):
    """A page in a browser profile of its own. Unless it is a newcomer's, it has had the lesson and plays at once."""
    viewport = dict(zip(("width", "height"), SIZES[size], strict=True))
    context = browser.new_context(viewport=viewport, has_touch=size != "desktop", **settings)
    script = PLAYER.read_text()
    context.add_init_script(script[script.index("window.player") :] if is_newcomer else script)
    context.set_default_timeout(300_000)
    return context.new_page()


@contextmanager
def watched(page):
    """The page must raise no error, run no name as code and call no other host."""
    problems = []
    listeners = {
        "pageerror": lambda error: problems.append(error),
        "console": lambda message: "Failed to load" in message.text or problems.append(message.text),
        "request": lambda request: request.url.startswith("http://127.0.0.1:") or problems.append(request.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    try:
        yield page
        assert (problems, page.evaluate("window.hacked"), page.locator("img").count()) == ([], None, 0), problems
    finally:
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
        page.evaluate("location.port && localStorage.clear()")
        page.goto("about:blank")


def next_decision(page, after=None):
    return page.evaluate("ticket => player.next(ticket)", after and after["ticket"])


def play(page, moves):
    return page.evaluate("moves => player.play(moves)", moves)


def sensible(actions, rng):
    return rng.choice(
        [a for a in actions if a.startswith("build")] or [a for a in actions if a != "end turn"] or actions
    )


def click(page, action):
    page.locator(f'#dock [data-action="{action}"]').first.click()
    page.evaluate("document.getElementById('end-anyway')?.click()")
