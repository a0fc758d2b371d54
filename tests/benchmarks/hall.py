"""A full hall: 400 phones, a projector and the organizer's desk, each in a thread of its own.

Each does what its page's scripts do, and takes its pace from the page or the script itself.
Games are of 8 hands, so every table is sending for nearly the whole time.
"""

import math
import re
import shutil
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import count, cycle
from random import Random
from statistics import median, quantiles

from games import rules
from games.features.common.services.links import link_for
from games.models import Hand, Link
from games.rules import limits
from tests.benchmarks import data
from tests.benchmarks.browser import Browser, WrongAnswer
from tests.benchmarks.pages import board_poll, game_poll, join_as, tap_fields
from tests.benchmarks.report import Row
from tests.benchmarks.sites import megabytes, say, signed_in
from tests.processes.programs import ROOT

TABLES = 100
HAND, SHOWN_WITHIN = 5, 6
PRESET = "progressive-8"


class Hall:
    def __init__(self, event, tables, servers, seconds):
        self.event, self.tables, self.seconds, self.began = event, tables, seconds, None
        self.ports = cycle([server.port for server in servers])
        #: By the kind of device.
        self.times = defaultdict(list)
        #: The times of requests made while every table was well into its game.
        self.mid_round, self.round_began = [], 0
        self.errors, self.saved, self.games_over, self.rounds = [], [], [], 1
        #: By round: when Start was pressed, and when each phone first showed its table.
        self.starts, self.shown = {}, defaultdict(dict)

    def is_mid_round(self):
        none_over = len(self.games_over) == self.tables * (self.rounds - 1)
        return none_over and time.monotonic() - self.round_began > 2 * HAND

    def browser(self, kind, cookies=()):
        hall = self

        class Timed(Browser):
            def _exchange(self, *request):
                is_mid_round = hall.is_mid_round()
                reply = super()._exchange(*request)
                if hall.began:
                    hall.times[kind].append(reply.seconds)
                    hall.mid_round += [reply.seconds] * is_mid_round
                return reply

        return Timed(next(self.ports), cookies)

    def run(self, device):
        """Keeps to the clock whatever the answers take, so a slow server is asked no less."""
        while (timer := min(device.timers, key=lambda one: one.due)).due < self.began + self.seconds:
            if time.monotonic() > self.began + self.seconds + SHOWN_WITHIN:
                self.errors.append(TimeoutError("The answers were too slow for a device to keep up."))
                return
            time.sleep(max(0, timer.due - time.monotonic()))
            timer.due += timer.seconds
            try:
                timer.action()
            except (OSError, WrongAnswer) as error:
                self.errors.append(error)

    def note_shown(self, phone, round_):
        self.shown[int(round_)].setdefault(phone, time.monotonic())

    def slowest_to_show(self):
        """Seconds from a press of Start to the last phone's new table: endless if one never showed it."""
        waits = []
        for number, pressed in self.starts.items():
            if len(self.shown[number]) == 4 * self.tables:
                waits.append(max(self.shown[number].values()) - pressed)
            elif pressed + 2 * SHOWN_WITHIN < self.began + self.seconds:
                waits.append(math.inf)
        return max(waits, default=None)


class Timer:
    def __init__(self, action, seconds):
        self.action = action
        self.restart(seconds)

    def restart(self, seconds):
        self.seconds, self.due = seconds, time.monotonic() + seconds


def _pace(page):
    """The seconds between polls that a page gives htmx, which starts counting again at each swap."""
    return int(page.attribute("hx-trigger").removeprefix("every ").removesuffix("ms")) / 1000


def _script_pace(script, name="POLL"):
    return int(re.search(rf"const {name} = (\d+);", (ROOT / "games/static" / script).read_text())[1]) / 1000


GAME_POLL, BOARD_POLL = _script_pace("scoring/game.js"), _script_pace("board.js")
RUSH = _script_pace("scoring/game.js", "RUSH")


class TablePhone:
    """On its table's game page. When the game ends it waits at the table's own page for the next."""

    def __init__(self, hall, link):
        self.hall, self.browser, self.table = hall, hall.browser("table"), f"/t/{link.token}/"
        self.luck = Random(f"{type(self).__name__} {link.table}")
        self.polling = Timer(self.ask, GAME_POLL)
        self.timers = [self.polling]
        self.open(self.browser.get(self.table, expect=(302,)).header("location"))

    def open(self, url):
        self.game, page = url, self.browser.get(url)
        self.hall.note_shown(self, re.search(r"Round (\d+), table", page.text)[1])
        self.polling.restart(GAME_POLL)
        self.has_rivalry, self.calm_at = False, time.monotonic() + RUSH * self.luck.uniform(1, 4)
        self.show(page)
        # The page's script asks as soon as it opens.
        self.ask()

    def show(self, panel):
        self.poll = game_poll(panel, self.game)
        if "&quot;finished&quot;:true" in panel.text:
            self.game = None
            self.wait(self.browser.get(self.table, expect=(200, 302)))

    def wait(self, reply):
        if url := reply.header("location") or reply.header("hx-redirect"):
            self.open(url)
        else:
            self.poll = reply.attribute("hx-get")
            self.polling.restart(_pace(reply))

    def ask(self):
        reply = self.browser.get(self.poll, expect=(200, 204), htmx=not self.game)
        if reply.status == 200:
            self.show(reply) if self.game else self.wait(reply)
        if self.game and not self.has_rivalry and time.monotonic() > self.calm_at:
            self.browser.get(f"{self.game}rivalry/")
            self.has_rivalry = True


class Scorer(TablePhone):
    def __init__(self, hall, link):
        self.rng = Random(link.table)
        super().__init__(hall, link)
        self.timers.append(Timer(self.tap, HAND))

    def open(self, url):
        self.hands, self.follows = data.hands_of_a_game(self.rng, rules.preset(PRESET)), ""
        super().open(url)

    def tap(self):
        if self.game:
            fields = tap_fields(self.hands[0], self.follows)
            panel = self.browser.post(f"{self.game}tap/", fields, expect=(200,), htmx=True)
            self.hands, self.follows = self.hands[1:], fields["key"]
            self.hall.saved.append(self.follows)
            if not self.hands:
                self.hall.games_over.append(self.game)
            self.show(panel)


class Follower:
    """A page that htmx keeps up to date."""

    def __init__(self, hall, browser, page):
        self.hall, self.browser, self.polling = hall, browser, Timer(self.ask, _pace(page))
        self.timers = [self.polling]
        self.show(page)

    def show(self, page):
        self.poll = page.attribute("hx-get")
        self.polling.restart(_pace(page))

    def ask(self):
        reply = self.browser.get(self.poll, expect=(200, 204), htmx=True)
        if reply.status == 200:
            self.show(reply)


class Player(Follower):
    def show(self, page):
        super().show(page)
        # Until the round has begun, the page says "Next: round 2".
        if found := re.search(r'class="when">\s*<span>\s*Round (\d+)', page.text):
            self.hall.note_shown(self, found[1])


class Desk(Follower):
    def __init__(self, hall, event, cookies):
        self.path, browser = f"/events/{event.pk}/desk/", hall.browser("desk", cookies)
        super().__init__(hall, browser, browser.get(self.path))

    def ask(self):
        super().ask()
        hall = self.hall
        if len(hall.games_over) == hall.tables * hall.rounds:
            hall.starts[hall.rounds + 1] = time.monotonic()
            self.browser.post(self.path, {"action": "start", "number": hall.rounds + 1})
            hall.round_began = time.monotonic()
            hall.rounds += 1
            self.show(self.browser.get(self.path))


class Projector:
    def __init__(self, hall, event, cookies):
        self.hall, self.event = hall, event.pk
        self.browser, self.asks = hall.browser("board", cookies), count()
        self.slide = self.browser.get(f"/events/{event.pk}/board/")
        self.timers = [Timer(self.ask, BOARD_POLL)]

    def ask(self):
        path = board_poll(self.slide, self.event, turn=next(self.asks) % 4 == 3)
        reply = self.browser.get(path, expect=(200, 204))
        self.slide = reply if reply.status == 200 else self.slide


def _devices(hall, cookies):
    event = hall.event
    yield Desk(hall, event, cookies)
    yield Projector(hall, event, cookies)
    token = link_for(Link.Scope.EVENT, event=event).token
    for entrant in event.entrants.all()[: 2 * hall.tables]:
        phone = hall.browser("player")
        yield Player(hall, phone, join_as(phone, token, entrant.player_id))
    for table in range(1, hall.tables + 1):
        link = data.table_link(event, table)
        yield from (Scorer(hall, link), TablePhone(hall, link))


def hall_rows(run):
    rounds = min(limits.ROUNDS, max(10, 2 + run.hall_seconds // (8 * HAND)))
    event = data.tournament(4 * TABLES, preset=PRESET, rounds=rounds)
    cookies, healthz = signed_in(run.server).cookies, idle_seconds(run.server)
    servers = [fresh_server(run)]
    row = play_halls(
        "A full hall", [Hall(event, TABLES, servers, run.hall_seconds)], servers, cookies, healthz
    )
    run.stop_server()
    yield row


def idle_seconds(server):
    """/healthz with nothing else going on: under load it would wait its turn too, and hide the queue."""
    browser = Browser(server.port)
    return median(browser.get("/healthz").seconds for _ in range(2000))


def fresh_server(run):
    """As on a real night: a fresh server, whose automatic backup of the whole site falls due at once."""
    run.stop_server()
    shutil.rmtree(run.site.folder / "backups", ignore_errors=True)
    del run.site.environment["EUCHRE_BACKUP_MINUTES"]
    server = run.server
    run.site.environment["EUCHRE_BACKUP_MINUTES"] = "0"
    return server


def _run_devices(halls, servers, cookies):
    """Gives the most memory that one server took."""
    devices = [device for hall in halls for device in _devices(hall, cookies)]
    rng, memory = Random(5), 0
    say(f"{len(devices)} devices run for {halls[0].seconds} s")
    with ThreadPoolExecutor(len(devices)) as threads:
        began = time.monotonic() + 1 + len(devices) / 1000
        for hall in halls:
            hall.began = began
        for device in devices:
            for timer in device.timers:
                timer.due = began + rng.uniform(0, timer.seconds)
        running = [threads.submit(device.hall.run, device) for device in devices]
        while not all(one.done() for one in running):
            memory = max(memory, *(megabytes(server.process.pid) for server in servers))
            # Reading it takes the phones' interpreter for a moment, which would count as the server's time.
            time.sleep(1)
    for one in running:
        one.result()
    return memory


def play_halls(title, halls, servers, cookies, healthz):
    """Play all of these nights at once, and give one row for them."""
    memory = _run_devices(halls, servers, cookies)
    failures, saved, mid_round, waits, by_kind = [], [], [], [], defaultdict(list)
    for hall in halls:
        failures += hall.errors
        saved += hall.saved
        mid_round += hall.mid_round
        waits.append(hall.slowest_to_show())
        for kind, its in hall.times.items():
            by_kind[kind] += its
    errors = len(failures) + sum(server.output.count(" ERROR ") for server in servers)
    hands = Hand.objects.filter(game__event__in=[hall.event for hall in halls], state="live")
    lost = len(set(hands.values_list("key", flat=True)) ^ set(saved))
    for failure in failures[:5]:
        say(failure)
    if len(mid_round) > 1:
        p95 = quantiles(mid_round, n=20)[-1]
        say(f"mid-round: {len(mid_round)} requests, p95 {p95:.3f} s, {p95 / healthz:.0f}x")
    for kind, its in by_kind.items():
        say(f"{kind}: {len(its)} requests, median {median(its) * 1000:.1f} ms, slowest {max(its) * 1000:.0f}")
    times = [seconds for its in by_kind.values() for seconds in its]
    slowest = None if None in waits else max(waits)
    shown = "no change of round" if slowest is None else f"every new table in {slowest:.1f} s"
    return (
        Row(f"{title} for {halls[0].seconds} s: {len(times):,} requests, {len(saved):,} hands")
        .check(f"{errors} errors", "no error", not errors)
        .check(f"{lost} hands lost", "none lost", not lost)
        .ratio(quantiles(times, n=20)[-1], healthz, 100, label="p95 ")
        .check(shown, f"{SHOWN_WITHIN} s", slowest is not None and slowest <= SHOWN_WITHIN)
        .check(f"{memory:.0f} MB", "450 MB", memory < 450)
        .note(f"{min(hall.rounds for hall in halls)} rounds")
    )
