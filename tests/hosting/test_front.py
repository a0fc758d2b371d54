"""The thread pools that keep hands quick, with a stand-in for Django that can be made to wait."""

import asyncio
import threading
import time

import pytest
from django.db import connection
from django.http import HttpResponse
from django.urls import reverse

from games.features.common.views.heavy import PAUSE, LongDownload
from games.features.hosting.server import front
from games.rules import limits

HEAVY, DESK, FILE = reverse("club-stats", args=[1]), reverse("desk", args=[1]), reverse("job-file", args=[1])
OK = (200, b"ok")


class Site:
    """Until `go_on` is set, `?stuck` keeps its thread, and `?job` waits as a job's view does."""

    def __init__(self, processes=2):
        self.go_on, self.bodies, self.closed = threading.Event(), [], []
        self.front = front.Front(self.django, processes)

    def django(self, environ, start_response):
        self.bodies.append(environ["wsgi.input"].read())
        if environ["QUERY_STRING"] == "stuck":
            assert self.go_on.wait(60)
        while environ["QUERY_STRING"] == "job" and not self.go_on.is_set():
            environ[PAUSE]()
        start_response("200 OK", [])
        return LongDownload([b"o", b"k"]) if environ["PATH_INFO"] == FILE else HttpResponse(b"ok")

    async def ask(self, address, method="GET", *, length=0, pieces=(), reader=None):
        path, _, query = address.partition("?")
        scope = {"type": "http", "http_version": "1.1", "method": method, "path": path}
        scope |= {"query_string": query.encode(), "headers": [(b"content-length", b"%d" % length)]}
        arriving, sent = asyncio.Queue(), asyncio.Queue()
        for piece in pieces:
            arriving.put_nowait({"type": "http.request", "body": piece})

        async def deliver(message):
            if reader:
                await reader()
            await sent.put(message)

        await self.front(scope, arriving.get, deliver)
        start, *rest = (sent.get_nowait() for _ in range(sent.qsize()))
        if (b"connection", b"close") in start["headers"]:
            self.closed.append(address)
        return start["status"], b"".join(message["body"] for message in rest)


def during(crowd, size, *others):
    """The answers to some requests while a crowd is waiting, and then the crowd's."""

    async def scene():
        site = Site()
        waiting = [asyncio.create_task(site.ask(*crowd)) for _ in range(size)]
        await asyncio.sleep(0)
        answers = [await site.ask(*other) for other in others]
        assert not any(one.done() for one in waiting)
        site.go_on.set()
        return answers, await asyncio.gather(*waiting), len(site.bodies)

    return asyncio.run(scene())


@pytest.mark.parametrize(
    ("address", "most"),
    [(f"{HEAVY}?stuck", limits.HEAVY_REQUESTS), (f"{FILE}?job", limits.DOWNLOADS_AT_ONCE)],
)
def test_a_crowd_of_slow_requests_is_told_to_wait_and_a_hand_is_not(address, most):
    ((status, page), hand), crowd, times_through_django = during(
        [address], most, [address], ["/hand", "POST"]
    )
    assert (status, b"The site is busy" in page, hand) == (503, True, OK)
    assert (crowd, times_through_django) == ([OK] * most, most + 1)


def test_downloads_that_wait_for_their_jobs_hold_up_no_other():
    assert during([f"{FILE}?job"], 8, [FILE])[:2] == ([OK], [OK] * 8)


def test_organizers_who_wait_for_seating_hold_up_no_hand_and_no_poll():
    answers, crowd, _ = during([f"{DESK}?stuck"], 8, ["/hand", "POST"], [f"{DESK}?version=3"], [HEAVY])
    assert (answers, crowd) == ([OK] * 3, [OK] * 8)


@pytest.mark.parametrize(("stuck", "other"), [("GET", "POST"), ("POST", "GET")])
def test_hands_and_polls_do_not_queue_behind_each_other(stuck, other):
    assert during(["/hand?stuck", stuck], 8, ["/hand", other])[:2] == ([OK], [OK] * 8)


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_request_that_turns_out_slow_lets_the_next_one_start(method):
    assert during(["/hand?stuck", method], 3, ["/hand", method])[:2] == ([OK], [OK] * 3)


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_quick_requests_run_one_at_a_time_and_in_order(monkeypatch, method):
    monkeypatch.setitem(front.HEAD_START_SECONDS, connection.vendor, 60)
    site, running, seen = Site(), [], []

    def django(environ, start_response):
        running.append(environ["PATH_INFO"])
        # Any other thread that has a request would now start on it.
        time.sleep(0.01)
        seen.append(running.copy())
        running.clear()
        return site.django(environ, start_response)

    site.front = front.Front(django, 2)

    async def crowd():
        return await asyncio.gather(*(site.ask(f"/{number}", method) for number in range(6)))

    assert asyncio.run(crowd()) == [OK] * 6
    assert seen == [[f"/{number}"] for number in range(6)]


@pytest.mark.parametrize(
    ("processes", "method", "closed"), [(2, "GET", ["/2", "/3"]), (1, "GET", []), (2, "POST", [])]
)
def test_a_crowded_process_answers_and_then_sends_phones_to_another(processes, method, closed):
    site = Site(processes)

    async def crowd_and_then_one():
        crowd = await asyncio.gather(*(site.ask(f"/{number}", method) for number in range(4)))
        return [*crowd, await site.ask("/later")]

    assert asyncio.run(crowd_and_then_one()) == [OK] * 5
    assert sorted(site.closed) == closed


def test_phones_that_are_slow_to_read_hold_no_turn_and_are_no_crowd(monkeypatch):
    monkeypatch.setitem(front.HEAD_START_SECONDS, connection.vendor, 600)
    site = Site()

    async def scene():
        offered, reads, stalled = asyncio.Semaphore(0), asyncio.Event(), []

        async def reader():
            offered.release()
            await reads.wait()

        async with asyncio.timeout(60):
            for _ in range(5):
                stalled.append(asyncio.create_task(site.ask("/picture", reader=reader)))
                await offered.acquire()
            poll = await site.ask("/poll")
        reads.set()
        return [poll, *await asyncio.gather(*stalled)]

    assert (asyncio.run(scene()), site.closed) == ([OK] * 6, [])


def test_a_body_is_passed_on_whole_or_not_at_all(monkeypatch):
    monkeypatch.setattr(front, "SILENT_SECONDS", 0.01)
    site = Site()
    assert asyncio.run(site.ask("/hand", "POST", length=9, pieces=[b"half"]))[0] == 408
    assert asyncio.run(site.ask("/hand?name=Zoë", "POST", length=9, pieces=[b"half", b" more"])) == OK
    assert site.bodies == [b"half more"]


def test_only_a_few_uploads_arrive_at_once_and_each_gives_its_place_back(monkeypatch):
    monkeypatch.setattr(front, "SILENT_SECONDS", 0.01)
    site = Site()

    async def uploads():
        crowd = range(limits.UPLOADS_AT_ONCE + 1)
        answers = await asyncio.gather(*(site.ask("/", "POST", length=front.SMALL_BODY + 1) for _ in crowd))
        return [status for status, _ in answers]

    assert asyncio.run(uploads()) == asyncio.run(uploads()) == [408] * limits.UPLOADS_AT_ONCE + [503]
