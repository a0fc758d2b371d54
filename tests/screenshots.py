"""Retakes every picture in docs/images: `python -m tests.screenshots`.

It starts an empty site on loopback, and follows the manual's walk-throughs in Chromium with made-up players.
Buttons are found by the names that the manual gives them, so it stops at a step that the manual has wrong.
"""

import io
import re
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import find_chromium
from tests.browser.tabs import open_tab
from tests.processes.programs import ROOT, Site

IMAGES = ROOT / "docs" / "images"
#: The address in the pictures. Chromium sends it to the server's real port on loopback.
HOST = "euchre.test:8000"
LAPTOP = {"viewport": {"width": 1000, "height": 640}}
PHONE = {"viewport": {"width": 390, "height": 780}, "device_scale_factor": 1.5}
CLUB = "Orchard Club (made up)"
ROSTER = [
    *("Alder", "Ash", "Aspen", "Birch", "Cedar", "Cherry", "Elm", "Hazel"),
    *("Holly", "Juniper", "Laurel", "Linden", "Maple", "Olive", "Rowan", "Willow"),
]
TEAMS = (
    "The Aces: Alder, Ash, Aspen\nThe Bowers: Birch, Cedar\nThe Jacks: Elm, Hazel\nThe Loners: Holly, Maple"
)


def save(page, name, *, down_to=None, margin=12):
    """A picture of the window, or of the page from its top to just below the element `down_to`."""
    page.wait_for_load_state()
    page.mouse.move(0, 0)
    page.evaluate("scrollTo(0, 0)")
    area = {"x": 0, "y": 0, **page.viewport_size}
    if down_to:
        box = page.locator(down_to).last.bounding_box()
        area["height"] = box["y"] + box["height"] + margin
    picture = Image.open(io.BytesIO(page.screenshot(clip=area, full_page=True, animations="disabled")))
    # A palette makes the file much smaller.
    picture.convert("RGB").quantize(256, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE).save(
        IMAGES / f"{name}.png", optimize=True
    )
    print(f"docs/images/{name}.png")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    links = page.get_by_role("link", name=name, exact=True)
    # A row of a list has a line of detail under its name.
    rows = page.get_by_role("link").filter(has=page.get_by_text(name, exact=True))
    links.or_(rows).first.click()
    page.wait_for_load_state()


def score_hand(phone, caller, outcome):
    """The two taps. `caller` counts the names on the keypad from 0."""
    phone.locator("label.caller").nth(caller).click()
    outcomes = phone.locator(".outcomes:not(.waiting) button:visible")
    outcomes.filter(has=phone.get_by_text(outcome, exact=True)).click()
    expect(phone.locator("#sync")).to_have_text(re.compile("^(Saved|All hands sent)$"))


def type_scores(laptop, scores):
    """On the page of paper scores. `scores` has the two sides' points for each table's number."""
    for table, (first, second) in scores.items():
        laptop.locator(f"#table-{table} [data-box]").first.focus()
        laptop.keyboard.type(f"{first}\n{second}\n")
        expect(laptop.locator(f"#table-{table} .said")).to_have_text("Saved")


def start_a_club(laptop, setup_path):
    laptop.goto(setup_path)
    laptop.get_by_label("Username").fill("Organizer")
    laptop.get_by_label("Password", exact=True).fill("a made-up password")
    laptop.get_by_label("The same password again").fill("a made-up password")
    laptop.get_by_label("Your club's name").fill(CLUB)
    laptop.get_by_text("Something else").click()
    press(laptop, "Make my account and club")
    follow(laptop, "Players")
    laptop.get_by_label("Names").fill("\n".join(ROSTER))
    press(laptop, "Add to the roster")
    press(laptop, "Add these players")
    follow(laptop, "Home")


def run_a_night(laptop, phone):
    follow(laptop, "Set up a tournament")
    laptop.get_by_label("Name", exact=True).fill("Friday tournament")
    laptop.get_by_label("Rounds", exact=True).fill("3")
    laptop.get_by_label("Minutes a round").fill("25")
    laptop.get_by_label("Game", exact=True).select_option("standard")
    expect(laptop.locator("#summary")).to_contain_text("3 rounds")
    save(laptop, "night-set-up", down_to="form.panel")
    press(laptop, "Create the tournament")

    open_tab(laptop, "Print and show")
    press(laptop, "Print the signs")
    first_table = laptop.locator(".sign a").first.inner_text()
    follow(laptop, "Back to Print and show")

    follow(laptop, "Check-in")
    for count, name in enumerate([name for name in ROSTER if name not in {"Birch", "Holly", "Rowan"}], 1):
        press(laptop, name)
        expect(laptop.get_by_text(f"{count} checked in")).to_be_visible()
    save(laptop, "night-check-in", down_to="#names")
    follow(laptop, "Done")
    press(laptop, "Start round 1")

    phone.goto(first_table)
    for caller, outcome in [(0, "Made it"), (1, "All five"), (2, "All five alone"), (0, "Euchred")]:
        score_hand(phone, caller, outcome)
    phone.locator("label.caller").nth(1).click()
    save(phone, "game")

    follow(laptop, "Type in scores")
    type_scores(laptop, {2: (10, 7), 3: (6, 11)})
    save(laptop, "night-paper", down_to="#onward")
    follow(laptop, "Desk")
    save(laptop, "desk", down_to="details.panel")
    for _ in range(2):
        score_hand(phone, 2, "All five alone")
    follow(phone, "This table's next game")

    for number, scores in {2: [(10, 4), (8, 10), (12, 9)], 3: [(5, 10), (10, 9), (11, 3)]}.items():
        press(laptop, f"Start round {number}")
        expect(phone.get_by_role("heading", level=1)).to_contain_text(f"Round {number}")
        follow(laptop, "Type in scores")
        type_scores(laptop, dict(enumerate(scores, 1)))
        follow(laptop, "Desk")
        phone.goto(first_table)
    press(laptop, "Close the event")
    follow(laptop, "See the standings")
    save(laptop, "night-standings", down_to=".standings tbody tr:nth-child(6)", margin=0)


def run_a_league(laptop, phone):
    follow(laptop, CLUB)
    follow(laptop, "Start a season")
    laptop.get_by_label("Name", exact=True).fill("Winter league")
    laptop.get_by_text("Allow for missed nights").click()
    laptop.locator("[name=best_nights]").fill("8")
    save(laptop, "league-new-season", down_to="form.panel")
    press(laptop, "Open the season")

    follow(laptop, "Nights")
    follow(laptop, "New casual night")
    press(laptop, "Start the night")
    phone.goto(laptop.get_by_role("textbox", name="The night's link").input_value())
    for name in ROSTER[:4]:
        phone.get_by_role("group", name="Players").get_by_role("button", name=name).click()
    press(phone, "Start the game")
    for caller, outcome in [(1, "All five"), *[(0, "All five alone")] * 3]:
        score_hand(phone, caller, outcome)
    laptop.reload()
    save(laptop, "league-night", down_to="#code")
    open_tab(laptop, "Settings")
    press(laptop, "Close this event")

    follow(laptop, "Winter league")
    follow(laptop, "Nights")
    save(laptop, "league-repeat", down_to="main .list")
    press(laptop, "Repeat the last night")
    follow(laptop, "Winter league")
    open_tab(laptop, "Settings")
    follow(laptop, "Close the season…")
    press(laptop, "Close the season")
    follow(laptop, CLUB)
    open_tab(laptop, "Share")
    press(laptop, "Make a members’ link")


def run_a_team_league(laptop, phone):
    follow(laptop, "Home")
    follow(laptop, "Start a season")
    laptop.get_by_label("Name", exact=True).fill("Team league")
    laptop.get_by_label("Fixed teams").check()
    laptop.get_by_label("Ranked by").select_option(label="League points for a win, tie and loss")
    press(laptop, "Open the season")
    laptop.get_by_label("New teams").fill(TEAMS)
    press(laptop, "Save the teams")
    press(laptop, "Save these teams")
    follow(laptop, "Make a schedule")
    press(laptop, "Make the schedule")
    # Only the next two nights are open, and the rest are behind a summary.
    save(laptop, "league-fixtures", down_to="section.night:visible, main summary:visible")
    follow(laptop, "Teams")
    follow(laptop, "Link for The Aces")
    phone.goto(laptop.get_by_role("textbox", name="The team’s link").input_value())
    follow(phone, "Score this match")
    expect(phone.get_by_text("Or type the final score")).to_be_visible()
    press(phone, "Keep score hand by hand")


def show_a_whole_season(laptop):
    laptop.goto("/")
    follow(laptop, "Demo Club (made up)")
    open_tab(laptop, "Standings")
    laptop.set_viewport_size({"width": 1280, "height": 640})
    save(laptop, "season", down_to="tbody tr:nth-child(8)", margin=0)


def take_all(server):
    chromium = find_chromium()
    if chromium is None:
        raise SystemExit("Chromium is not on the PATH.")
    rules = f"--host-resolver-rules=MAP {HOST} 127.0.0.1:{server.port}, MAP * ~NOTFOUND"
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=[rules, "--no-proxy-server"])
        laptop, phone = (browser.new_page(base_url=f"http://{HOST}", **size) for size in (LAPTOP, PHONE))
        start_a_club(laptop, server.setup_path)
        run_a_night(laptop, phone)
        run_a_league(laptop, phone)
        run_a_team_league(laptop, phone)
        show_a_whole_season(laptop)


def main():
    with tempfile.TemporaryDirectory(prefix="euchre-screenshots-") as folder:
        site = Site(Path(folder) / "data", EUCHRE_PUBLIC_URL=f"http://{HOST}", EUCHRE_BACKUP_MINUTES="0")
        try:
            site.run("demo")
            take_all(site.serve())
        finally:
            site.close()


if __name__ == "__main__":
    main()
