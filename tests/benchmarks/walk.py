"""Every page and form of one made-up club, in this process's CPU time. Import this once Django is set up."""

import copy
import cProfile
import fnmatch
import gc
import json
import pickle
import pstats
import re
import sys
import time
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from statistics import mean, median
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from django.conf import settings
from django.db import connection, transaction
from django.db.models import F
from django.test import Client, override_settings

from games.models import Event
from tests.benchmarks import big_club
from tests.factories import make_game, organizer_client
from tests.whole_site.forms import Form, Page
from tests.whole_site.visits import forget_cached
from tests.world import Address, addresses, routes

_TRANSACTION = re.compile(r"(RELEASE |ROLLBACK TO )?SAVEPOINT|BEGIN")


@dataclass
class Cost:
    """Times are multiples of `/healthz`."""

    work: str
    #: With nothing cached, as after a start.
    cold: float
    after_a_result: float
    again: float
    queries: int
    status: int


class Request(NamedTuple):
    client: Client
    url: str
    #: What is posted. Text is sent as JSON.
    data: dict | str | None = None


class Reply(NamedTuple):
    response: object
    body: bytes
    seconds: float
    queries: int


def build(seed, divisor):
    world = big_club.build(seed, divisor)
    for club in (world.ours, world.theirs, world.big):
        del club.name
    (settings.DATA_DIR / "world.pickle").write_bytes(pickle.dumps(world))


def measure(patterns, samples, profile):
    """Print each cost as a line of JSON, and then the routes that nothing reached."""
    with override_settings(HAS_WORKER=True, ALLOWED_HOSTS=["testserver"]):
        walk = Walk(pickle.loads((settings.DATA_DIR / "world.pickle").read_bytes()), samples, profile)
        for cost in walk.costs(patterns):
            print(json.dumps(asdict(cost)), flush=True)
    names = {name for name, _, _ in routes()}
    print(json.dumps({"not reached": sorted(names - walk.reached - {"api:api-root"})}))


@contextmanager
def _rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@contextmanager
def profiled(work, lines):
    if not lines:
        yield
        return
    with cProfile.Profile(time.process_time) as profile:
        yield
    print(work, file=sys.stderr)
    pstats.Stats(profile, stream=sys.stderr).sort_stats("cumulative").print_stats(
        "games/|execute|fetch", lines
    )


class Walk:
    def __init__(self, world, samples, profile):
        self.world, self.big, self.samples, self.profile = world, world.big, samples, profile
        self.reached, self.forms_sent = set(), set()
        self.organizer, self.visitor = organizer_client(self.big.club), Client()
        self.stages = [self.big.ladder.stages.get(), self.big.night.stages.get()]

    def costs(self, patterns):
        def is_wanted(name):
            return any(fnmatch.fnmatch(name, pattern) for pattern in patterns)

        for address in self._addresses():
            if is_wanted(str(address)):
                yield from self._page_and_its_forms(address)
        for route, request in self._requests_that_no_page_offers().items():
            if is_wanted(route):
                cost = self._form(route, request)
                if cost.status < 400:
                    self.reached.add(route)
                yield cost

    def _requests_that_no_page_offers(self):
        """What programs send, and the steps that the club's large things are in no state to show."""
        small = self.world.ours
        urls = {address.route: address.url for address in addresses(self.world) if not address.state}
        program = Client(headers={"Authorization": f"Bearer {small.scoring.token}"})
        last = small.game.hands.filter(state="live").latest("position")
        bodies = {
            "api:start_game": {},
            "api:add_hand": {"key": "a-new-hand", "follows": last.key, "maker": 0, "result": "made"},
            "api:undo": {"key": "an-undo-step", "hand": last.key},
            "api:redo": {"key": "a-redo-step", "hand": last.key},
        }
        requests = {"api:read_game": Request(program, urls["api:read_game"])}
        for route, body in bodies.items():
            requests[route] = Request(program, urls[route], json.dumps(body))
        for route in ("game-confirm", "event-adjustment-undo", "season-adjustment-undo"):
            requests[route] = Request(self.organizer, urls[route], {})
        tap = {"key": "a-first-tap", "rules": "standard", "start": json.dumps(["Ann", "Bob", "Cy", "Di"])}
        requests["scorer-tap"] = Request(self.visitor, urls["scorer-tap"], tap)
        requests["season-totals"] = Request(self.organizer, urls["season-totals"], {"date": "2026-03-04"})
        requests["team-fixture-game"] = Request(self.visitor, urls["team-fixture-game"])
        return requests

    def _addresses(self):
        big = self.big
        found = addresses(self.world, big)
        for address in list(found):
            if address.route == "event-money" and not address.state:
                found.append(Address(address.route, address.pattern, {"pk": big.night.pk}, "not paid out"))
            if address.state:
                continue
            if address.pattern.startswith(("events/", "api/v1/events/")):
                args = address.args | {"pk": big.ladder.pk}
                found.append(Address(address.route, address.pattern, args, "ladder"))
            elif address.route in ("game", "game-live"):
                args = {"ref": big.ladder_game.pk}
                found.append(Address(address.route, address.pattern, args, "ladder"))
            elif address.route == "night":
                found.append(Address("night", address.pattern, {"token": big.ladder_link.token}, "ladder"))
        return found

    def _page_and_its_forms(self, address):
        """The page and its sections, for the organizer and for a visitor, and then its forms."""
        for who, client in (("organizer", self.organizer), ("visitor", self.visitor)):
            response, body, _, _ = self._send(Request(client, address.url))
            if response.status_code >= 400 or response.headers.get("Location", "").startswith("/sign-in/"):
                continue
            self.reached.add(address.route)
            yield self._page(f"{address}, {who}", Request(client, address.url))
            if (address.route, address.state) == ("game", "ladder"):
                work = f"{address}, just finished, {who}"
                yield self._page(work, Request(client, address.url), follows_ladder=True)
            if "html" not in response.headers.get("Content-Type", ""):
                continue
            page = Page(address.url, body.decode())
            for section in _sections(page):
                request = Request(client, f"{address.url}?show={section}")
                yield self._page(f"{address} ?show={section}, {who}", request)
            for action, fields in page.posts():
                form = Form(action, fields, str(address))
                button = re.sub(r"\d+", "", form.button)
                work = " ".join(filter(None, ("POST", form.route, button, f"from {address}")))
                # A backup can't be made inside a transaction, so its command is timed instead.
                if work not in self.forms_sent and form.route != "site-backups":
                    self.forms_sent.add(work)
                    self.reached.add(form.route)
                    yield self._form(work, Request(client, form.url, form.data))

    def _page(self, work, request, *, follows_ladder=False):
        """With `follows_ladder`, each load after a result is the first look at the game that it ended."""
        after_a_result, again = [], []
        with _rolled_back():
            forget_cached()
            _, cold = self._timed(request)
            for _ in range(self.samples):
                ladder_game, _ = self._add_results()
                if follows_ladder:
                    request = request._replace(url=ladder_game.get_absolute_url())
                with profiled(work, self.profile):
                    reply, ratio = self._timed(request)
                after_a_result.append(ratio)
                again.append(self._timed(request)[1])
        return Cost(
            work, cold, median(after_a_result), median(again), reply.queries, reply.response.status_code
        )

    def _form(self, work, request):
        forget_cached()
        reply, cold = self._timed(request)
        with profiled(work, self.profile):
            _, ratio = self._timed(request)
        return Cost(work, cold, ratio, ratio, reply.queries, reply.response.status_code)

    def _add_results(self):
        games = [make_game(stage, self.big.players[:4], score=(10, 6)) for stage in self.stages]
        Event.objects.filter(pk=self.big.tournament.pk).update(version=F("version") + 1)
        return games

    def _timed(self, request):
        """`/healthz` is timed on both sides of each request, since a shared machine's speed drifts."""
        # A full collection of garbage would fall on one page or another by chance.
        gc.disable()
        before = self._healthz()
        reply = self._send(request)
        after = self._healthz()
        gc.enable()
        return reply, reply.seconds / mean([before, after])

    def _healthz(self):
        times = []
        for _ in range(3):
            began = time.process_time()
            self.visitor.get("/healthz")
            times.append(time.process_time() - began)
        return median(times)

    def _send(self, request):
        """Whatever the request changes is taken back."""
        client, url, data = request
        cookies, queries = copy.deepcopy(client.cookies), []

        def count(execute, sql, *rest):
            if not _TRANSACTION.match(sql):
                queries.append(sql)
            return execute(sql, *rest)

        with _rolled_back(), connection.execute_wrapper(count):
            began = time.process_time()
            if data is None:
                response = client.get(url)
            elif isinstance(data, str):
                response = client.post(url, data, "application/json")
            else:
                response = client.post(url, data)
            body = response.getvalue()
            seconds = time.process_time() - began
        client.cookies = cookies
        return Reply(response, body, seconds, len(queries))


def _sections(page):
    """The values of `?show=` in the page's links to itself."""
    found = set()
    for link in map(urlsplit, page.links):
        if link.path == page.url:
            found.update(parse_qs(link.query).get("show", []))
    return sorted(found)
