"""The limits that keep room for hands, with a stand-in for Django that can be made to wait."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest
from django.http import HttpResponse
from django.test import RequestFactory

from games.features.common.views.heavy import ON_QUICK_THREAD, LongDownload, MaySearch, TooHeavy
from games.features.hosting.server.front import POST_THREADS, QUICK_THREADS, Front
from games.rules import limits


def site(go_on):
    def django(environ, start_response):
        start_response("200 OK", [])
        if environ["PATH_INFO"] in ("/heavy", "/seating"):
            if environ.get(ON_QUICK_THREAD):
                return TooHeavy() if environ["PATH_INFO"] == "/heavy" else MaySearch()
            assert go_on.wait(60)
        if environ["PATH_INFO"] == "/stuck":
            assert go_on.wait(60)
        return LongDownload([b"a", b"b"]) if environ["PATH_INFO"] == "/file" else HttpResponse(b"ok")

    return Front(django)


def ask(front, path, **changes):
    started = []
    body = front(RequestFactory().get(path).environ | changes, lambda status, _: started.append(status))
    return int(started[0][:3]), body


def test_a_crowd_of_heavy_requests_is_told_to_wait_and_a_hand_is_not():
    front = site(go_on := threading.Event())
    with ThreadPoolExecutor(limits.HEAVY_REQUESTS + 1) as visitors:
        asked = [visitors.submit(ask, front, "/heavy") for _ in range(limits.HEAVY_REQUESTS + 1)]
        status, (page,) = next(as_completed(asked)).result()
        hand = ask(front, "/hand")
        go_on.set()
    assert (status, b"The site is busy" in page, hand) == (503, True, (200, [b"ok"]))
    assert [one.result()[0] for one in asked].count(200) == limits.HEAVY_REQUESTS


def test_a_download_keeps_its_place_until_it_ends_or_is_dropped():
    front = site(None)
    unread = [ask(front, "/file")[1] for _ in range(limits.DOWNLOADS_AT_ONCE)]
    assert (ask(front, "/file")[0], ask(front, "/hand")[0]) == (503, 200)
    assert b"".join(unread[0]) == b"ab"
    unread[1].close()
    later = [ask(front, "/file") for _ in range(3)]
    assert [status for status, _ in later] == [200, 200, 503]


def test_half_a_body_is_not_passed_on():
    assert ask(site(None), "/hand", **{"CONTENT_LENGTH": "9", "wsgi.input": io.BytesIO(b"half")})[0] == 408


def test_organisers_who_wait_for_seating_hold_up_no_hand():
    front = site(go_on := threading.Event())
    with ThreadPoolExecutor(2 * QUICK_THREADS) as organisers:
        asked = [organisers.submit(ask, front, "/seating") for _ in range(2 * QUICK_THREADS)]
        hand = ask(front, "/hand")
        go_on.set()
    assert [hand, *(one.result() for one in asked)] == [(200, [b"ok"])] * (1 + 2 * QUICK_THREADS)


@pytest.mark.parametrize(("stuck", "other"), [("GET", "POST"), ("POST", "GET")])
def test_hands_and_polls_do_not_queue_behind_each_other(stuck, other):
    front, crowd = site(go_on := threading.Event()), QUICK_THREADS + POST_THREADS
    with ThreadPoolExecutor(crowd) as phones:
        asked = [phones.submit(ask, front, "/stuck", REQUEST_METHOD=stuck) for _ in range(crowd)]
        answer, waiting = ask(front, "/hand", REQUEST_METHOD=other), sum(not one.done() for one in asked)
        go_on.set()
    assert (answer, waiting) == ((200, [b"ok"]), crowd)
