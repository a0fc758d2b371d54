"""A full hall: 400 phones, a projector and the organiser's desk, each in a thread of its own.

Games are of 8 hands, so every table is sending for nearly the whole time.
"""

import shutil
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import count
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

TABLES = 100
POLL, HAND = 2.5, 5
PRESET = "progressive-8"


class Hall:
    def __init__(self, port, seconds):
        self.port, self.seconds, self.began = port, seconds, None
        #: By the kind of device.
        self.times = defaultdict(list)
        #: The times of requests made while every table was well into its game.
        self.mid_round, self.round_began = [], 0
        self.errors, self.saved, self.games_over, self.rounds = [], [], [], 1

    def is_mid_round(self):
        none_over = len(self.games_over) == TABLES * (self.rounds - 1)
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

        return Timed(self.port, cookies)

    def repeat(self, device, offset):
        """Keeps to the clock whatever the answers take, so a slow server is asked no less."""
        for beat in count():
            if (due := offset + beat * POLL) >= self.seconds:
                return
            time.sleep(max(0, self.began + due - time.monotonic()))
            try:
                device.beat(beat)
            except (OSError, WrongAnswer) as error:
                self.errors.append(error)


class TablePhone:
    """On its table's game page. When the game ends it waits at the table's own page for the next."""

    def __init__(self, hall, link):
        self.hall, self.browser, self.table = hall, hall.browser("table"), f"/t/{link.token}/"
        self.open(self.browser.get(self.table, expect=(302,)).header("location"))

    def open(self, url):
        self.game = url
        self.show(self.browser.get(url))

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

    def beat(self, number):
        reply = self.browser.get(self.poll, expect=(200, 204), htmx=not self.game)
        if reply.status == 200:
            self.show(reply) if self.game else self.wait(reply)


class Scorer(TablePhone):
    def __init__(self, hall, link):
        self.rng = Random(link.table)
        super().__init__(hall, link)

    def open(self, url):
        self.hands, self.follows = data.hands_of_a_game(self.rng, rules.preset(PRESET)), ""
        super().open(url)

    def beat(self, number):
        super().beat(number)
        if self.game and number % (HAND / POLL) == 0:
            fields = tap_fields(self.hands[0], self.follows)
            panel = self.browser.post(f"{self.game}tap/", fields, expect=(200,), htmx=True)
            self.hands, self.follows = self.hands[1:], fields["key"]
            self.hall.saved.append(self.follows)
            if not self.hands:
                self.hall.games_over.append(self.game)
            self.show(panel)


class Follower:
    """A page that htmx keeps up to date."""

    def __init__(self, browser, page):
        self.browser, self.poll = browser, page.attribute("hx-get")

    def beat(self, number):
        reply = self.browser.get(self.poll, expect=(200, 204), htmx=True)
        if reply.status == 200:
            self.poll = reply.attribute("hx-get")


class Desk(Follower):
    def __init__(self, hall, event, cookies):
        self.hall, self.path, browser = hall, f"/events/{event.pk}/desk/", hall.browser("desk", cookies)
        super().__init__(browser, browser.get(self.path))

    def beat(self, number):
        super().beat(number)
        if len(self.hall.games_over) == TABLES * self.hall.rounds:
            self.browser.post(self.path, {"action": "start", "number": self.hall.rounds + 1})
            self.hall.round_began = time.monotonic()
            self.hall.rounds += 1
            self.poll = self.browser.get(self.path).attribute("hx-get")


class Projector:
    def __init__(self, hall, event, cookies):
        self.event, self.browser = event.pk, hall.browser("board", cookies)
        self.slide = self.browser.get(f"/events/{event.pk}/board/")

    def beat(self, number):
        reply = self.browser.get(board_poll(self.slide, self.event, turn=number % 4 == 3), expect=(200, 204))
        self.slide = reply if reply.status == 200 else self.slide


def _devices(hall, event, cookies):
    yield Desk(hall, event, cookies)
    yield Projector(hall, event, cookies)
    token = link_for(Link.Scope.EVENT, event=event).token
    for entrant in event.entrants.all()[: 2 * TABLES]:
        phone = hall.browser("player")
        yield Follower(phone, join_as(phone, token, entrant.player_id))
    for table in range(1, TABLES + 1):
        link = data.table_link(event, table)
        yield from (Scorer(hall, link), TablePhone(hall, link))


def hall_rows(run):
    rounds = min(limits.ROUNDS, max(10, 2 + run.hall_seconds // (8 * HAND)))
    event = data.tournament(4 * TABLES, preset=PRESET, rounds=rounds)
    organiser = signed_in(run.server)
    # With nothing else going on: under load it would wait its turn too, and hide the queue.
    healthz = median(organiser.get("/healthz").seconds for _ in range(2000))
    run.stop_server()

    # As on a real night: a fresh server, whose automatic backup of the whole site falls due at once.
    shutil.rmtree(run.site.folder / "backups", ignore_errors=True)
    del run.site.environment["EUCHRE_BACKUP_MINUTES"]
    server = run.server
    run.site.environment["EUCHRE_BACKUP_MINUTES"] = "0"
    room = Hall(server.port, run.hall_seconds)
    devices, rng, memory = list(_devices(room, event, organiser.cookies)), Random(5), 0
    say(f"The hall runs for {room.seconds} s")
    with ThreadPoolExecutor(len(devices)) as threads:
        room.began = time.monotonic() + 1
        running = [
            threads.submit(room.repeat, device, rng.uniform(0, HAND if isinstance(device, Scorer) else POLL))
            for device in devices
        ]
        while not all(one.done() for one in running):
            memory = max(memory, megabytes(server.process.pid))
            time.sleep(0.25)
    for one in running:
        one.result()
    errors = len(room.errors) + server.output.count(" ERROR ")
    run.stop_server()

    stored = set(Hand.objects.filter(game__event=event, state="live").values_list("key", flat=True))
    lost = len(stored ^ set(room.saved))
    for error in room.errors[:5]:
        say(error)
    mid_round = quantiles(room.mid_round, n=20)[-1]
    say(f"mid-round: {len(room.mid_round)} requests, p95 {mid_round:.3f} s, {mid_round / healthz:.0f}x")
    for kind, its in room.times.items():
        say(f"{kind}: {len(its)} requests, median {median(its) * 1000:.1f} ms, slowest {max(its) * 1000:.0f}")
    times = [seconds for its in room.times.values() for seconds in its]
    yield (
        Row(f"A full hall for {room.seconds} s: {len(times):,} requests, {len(room.saved):,} hands")
        .check(f"{errors} errors", "no error", not errors)
        .check(f"{lost} hands lost", "none lost", not lost)
        .ratio(quantiles(times, n=20)[-1], healthz, 100, label="p95 ")
        .check(f"{memory:.0f} MB", "250 MB", memory < 250)
        .note(f"{room.rounds} rounds")
    )
