"""Which of the site's addresses are published, and the file that each becomes. Any other is left out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.urls import Resolver404, resolve


@dataclass(frozen=True)
class _Route:
    #: The parameters whose values get files of their own, each with a pattern for those values.
    varies: Mapping[str, str] = field(default_factory=dict)
    #: The section that the page shows when none is asked for.
    first: str = ""
    #: Parameters that narrow the page. A link from elsewhere that has one leads to the whole page.
    narrowed_by: tuple[str, ...] = ()


_WORD = "[a-z0-9_-]+"
_PAGED = {"page": "[0-9]+"}
_STATISTICS = _Route({"show": _WORD, "of": "teams", **_PAGED}, first="results")
_PROFILE = _Route({"show": "year|games|figures|company"}, first="summary", narrowed_by=("season", "event"))
#: A player's, a team's and a season's list of games has only its first page. Every game is on its night's.
_ROUTES = {
    **dict.fromkeys(("club-nights", "club-players", "season-events", "event"), _Route(_PAGED)),
    **dict.fromkeys(("club", "season-games"), _Route()),
    "club-standings": _Route({"by": _WORD, **_PAGED}),
    **dict.fromkeys(("season", "club-season"), _Route({"by": _WORD, "nights": "[0-9]+", **_PAGED})),
    **dict.fromkeys(("club-stats", "season-stats"), _STATISTICS),
    **dict.fromkeys(("player", "team"), _PROFILE),
    "event-standings": _Route(_PAGED),
    "event-rounds": _Route({"round": "[0-9]+"}),
    "fixture": _Route(),
    "season-calendar": _Route(),
    **dict.fromkeys(("event-text", "season-post"), _Route()),
    **dict.fromkeys(("event-picture", "season-picture"), _Route(_PAGED)),
}


@dataclass(frozen=True)
class Address:
    route: str
    pk: int
    path: str
    query: tuple[tuple[str, str], ...]

    @property
    def url(self) -> str:
        return f"{self.path}?{urlencode(self.query)}"

    @property
    def is_calendar(self) -> bool:
        return self.route == "season-calendar"

    @property
    def is_picture(self) -> bool:
        return self.path.endswith(".png")

    @property
    def is_page(self) -> bool:
        return not (self.is_calendar or self.is_picture)

    @cached_property
    def file(self) -> str:
        """Such as `players/3/show-games.html`. The club's own pages are at the top."""
        folder = self.path.removeprefix("/").removeprefix(f"clubs/{self.pk}/")
        if self.is_calendar:
            return folder.removesuffix("/") + ".ics"
        if self.is_picture:
            return "-".join([folder.removesuffix(".png"), *(page for _, page in self.query)]) + ".png"
        return folder + ("-".join(part for pair in self.query for part in pair) or "index") + ".html"


#: Every published path starts with one of these. Links to single games are many, and are spared resolving.
_FOLDERS = ("/clubs/", "/seasons/", "/events/", "/fixtures/", "/players/", "/teams/")
#: A path is linked to often, and is fetched once for each of its sections.
resolved = lru_cache(maxsize=4096)(resolve)


@lru_cache(maxsize=8192)
def published_address(url: str, *, is_own_link: bool = False) -> Address | None:
    """The published page that a link leads to, if any. An own link is on a page that has the same path."""
    if not url.startswith(_FOLDERS):
        return None
    parts = urlsplit(url)
    try:
        match = resolved(parts.path)
    except Resolver404:
        return None
    name = match.url_name or ""
    if not (route := _ROUTES.get(name)):
        return None
    usual = {("page", "1"), ("nights", "1"), ("show", route.first)}
    query = {key: value for key, value in parse_qsl(parts.query) if (key, value) not in usual}
    if not is_own_link:
        query = {key: value for key, value in query.items() if key not in route.narrowed_by}
    if not all(key in route.varies and re.fullmatch(route.varies[key], query[key]) for key in query):
        return None
    return Address(name, match.kwargs["pk"], parts.path, tuple(sorted(query.items())))
