"""Following a club's links as a reader with no account would, and keeping each page as a file."""

import datetime
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from urllib.parse import urljoin, urlsplit

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.backends.signed_cookies import SessionStore
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotFound, QueryDict
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from lxml import html

from games.features.common.queries.club_look import color_url, logo_of, logo_url
from games.features.common.queries.club_time import following_club
from games.features.common.queries.colors import style_sheet
from games.features.common.queries.publication import publishing
from games.features.files.services.public_copy import public_copy
from games.features.files.views.website import standing_alone
from games.features.files.views.website.addresses import Address, published_address, resolved
from games.features.leagues.views.calendars import calendar_of
from games.features.news.queries.latest_nights import played_nights
from games.features.scoring.views.scorer import scorer_files, static_file
from games.models import Club, Event, Season
from games.rules.regions import clock, long_date

#: Takes the pages done, and the pages found so far.
Progress = Callable[[int, int], None]

_SCORER = "score/"
#: It tells every page when it was published, so that a page whose results are the same stays the same file.
_WHEN = "published-at.css"
#: Pictures are large, so only this many of the latest nights have theirs.
_NIGHTS_WITH_PICTURES = 5
_NO_INDEX = b'<meta name="robots" content="noindex"></head>'


@dataclass(frozen=True)
class Published:
    """What templates find in `request.published`."""

    club: Club
    at: datetime.datetime
    #: The open seasons that have dates to put in a calendar.
    seasons: list[Season]


def scorer_alone() -> dict[str, bytes]:
    """It keeps its usual place, so phones that installed it still find it once a club is published there."""
    files = {_SCORER + name: content for name, content in scorer_files()}
    return files | {"index.html": render_to_string("files/website/to_scorer.html").encode()}


def club_files(club: Club, *, full_names: bool = False, progress: Progress | None = None) -> dict[str, bytes]:
    """Every file of the club's website, by its path. They all show the club at one moment."""
    with following_club(club), public_copy(club, full_names=full_names) as copied, publishing(club.pk):
        if copied.name != club.name:
            # A logo would give away the name that was left out.
            copied.logo_digest = ""
            copied.save(update_fields=["logo_digest"])
        files = dict(_Website(copied).files(progress))
        for name, content in scorer_files(copied):
            files[_SCORER + name] = content
    if not copied.is_public:
        for name, content in files.items():
            if name.endswith(".html"):
                files[name] = content.replace(b"</head>", _NO_INDEX, 1)
    return files


class _Website:
    def __init__(self, club: Club) -> None:
        self.club = club
        seasons = club.seasons.filter(closed_at=None, pk__in=club.events.values("season")).order_by("-pk")
        self.published = Published(club, timezone.now(), list(seasons))
        #: Each address that has been asked for, with its file if it has one.
        self.found: dict[Address, str | None] = {}
        self.waiting: deque[tuple[Address, bytes]] = deque()
        self.static: dict[str, tuple[str, bytes]] = {}
        latest = played_nights(club).values_list("pk", flat=True)[:_NIGHTS_WITH_PICTURES]
        ladders = club.events.filter(kind=Event.Kind.LADDER).values_list("pk", flat=True)
        self.with_pictures = {*latest, *ladders}
        self.fixed = {reverse("home"): "index.html", reverse("scorer"): f"{_SCORER}index.html"}
        self.fixed[f"/{_WHEN}"] = _WHEN
        if logo := logo_of(club):
            self.static[logo_url(club)] = "logo.png", logo
        if club.color:
            self.static[color_url(club)] = "color.css", style_sheet(club.color).encode()

    def files(self, progress: Progress | None) -> Iterator[tuple[str, bytes]]:
        self._file_of(published_address(self.club.get_absolute_url()))
        done = 0
        while self.waiting:
            if progress:
                progress(done, done + len(self.waiting))
            address, content = self.waiting.popleft()
            yield address.file, self._page(address, content) if address.is_page else content
            done += 1
        yield from self.static.values()
        at = timezone.localtime(self.published.at)
        when = f"{long_date(at.date())} at {clock(at.time())}"
        yield _WHEN, f'.published .when::after {{ content: "Published {when}"; }}\n'.encode()

    def _file_of(self, address: Address | None) -> str | None:
        """A page is fetched when it is first linked to, since it may be missing or may lead on to another."""
        if address is None:
            return None
        if address.route == "event-text" and address.pk not in self.with_pictures:
            return None
        if address not in self.found:
            self.found[address] = None
            response = self._calendar(address.pk) if address.is_calendar else self._get(address.url)
            if response.status_code == 200:
                self.waiting.append((address, response.content))
                self.found[address] = address.file
            elif onward := response.get("Location"):
                self.found[address] = self._file_of(published_address(urljoin(address.path, onward)))
        return self.found[address]

    def _get(self, url: str, **headers: str) -> HttpResponse:
        parts, request = urlsplit(url), HttpRequest()
        request.method, request.GET = "GET", QueryDict(parts.query)
        request.path = request.path_info = parts.path
        request.META = {"SERVER_NAME": "localhost", "SERVER_PORT": "80", **headers}
        request.user, request.session = AnonymousUser(), SessionStore()
        request.published = self.published  # type: ignore[attr-defined]
        request.resolver_match = match = resolved(parts.path)
        try:
            response: HttpResponse = match.func(request, **match.kwargs)
        except (Http404, PermissionDenied):
            return HttpResponseNotFound()
        return response

    def _page(self, address: Address, content: bytes) -> bytes:
        page = standing_alone.parse(content)
        standing_alone.fill_in(page, partial(self._part, address))
        standing_alone.drop_controls(page)
        standing_alone.relink(page, partial(self._locate, address))
        return bytes(html.tostring(page, doctype="<!doctype html>", encoding="utf-8"))

    def _part(self, page: Address, link: str) -> str:
        """A page may fetch only a part of itself."""
        url = urljoin(page.path, link)
        is_own = urlsplit(url).path == page.path
        return self._get(url, HTTP_HX_REQUEST="true").content.decode() if is_own else ""

    def _locate(self, page: Address, link: str) -> str | None:
        """The way from this page's file to the link's."""
        url, _, place = link.partition("#")
        if not url.startswith("/"):
            url = urljoin(page.path, url)
        file = self.fixed.get(url) or self._static(url)
        if file is None:
            is_own_link = url.partition("?")[0] == page.path
            file = self._file_of(published_address(url, is_own_link=is_own_link))
        if file is None:
            return None
        return "../" * page.file.count("/") + file + (place and f"#{place}")

    def _static(self, url: str) -> str | None:
        if url not in self.static:
            if not url.startswith(settings.STATIC_URL):
                return None
            name, content = static_file(url)
            self.static[url] = f"static/{name}", content
        return self.static[url][0]

    def _calendar(self, season_id: int) -> HttpResponse:
        """The dates themselves stand in for the page that hands out a link to them."""
        return HttpResponse(calendar_of(self.club.seasons.get(pk=season_id)).to_ical())
