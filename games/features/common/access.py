"""Fetching and authorizing, in one call. Every route gets its objects here.

A visitor who may not see a thing is told that it doesn't exist, and is offered the sign-in page if they
aren't signed in. A visitor who may see it but not change it is refused.

A suspended club opens to nobody. Only those who could otherwise have seen it are told why.

Fetching a thing also puts the rest of the request into its club's time zone, region, logo and color.
"""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import BooleanField, Exists, Model, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.http import Http404, HttpRequest
from django.utils.crypto import constant_time_compare

from games.features.common.queries.addresses import is_on_the_internet
from games.features.common.queries.club_look import logo_key, shown_club
from games.features.common.queries.club_time import follow_club
from games.features.common.queries.doubts import MayBeUnsettled
from games.features.common.queries.hosts import is_host
from games.features.common.queries.previews import is_for_preview
from games.features.common.queries.publication import once_if_publishing, published_club
from games.features.common.queries.versions import LARGEST_ID
from games.features.common.services.links import successor
from games.models import Actor, Club, Event, Game, Job, Link, Player, Season, Seat, Team

M = TypeVar("M", bound=Model)
Scope = Link.Scope

_GRANTS = "links"
_MOST_GRANTS = 20
_RECENT = "games"
_MOST_RECENT = 12
_SIGNS = "signs"
_MOST_SIGNS = 12
_ROWS: dict[type[Model], QuerySet[Any]] = {
    Club: Club.objects.all(),
    Season: Season.objects.select_related("club").annotate(may_be_unsettled=MayBeUnsettled(Season)),
    Event: Event.objects.select_related("club", "season").annotate(may_be_unsettled=MayBeUnsettled(Event)),
    Player: Player.objects.select_related("club"),
    Team: Team.objects.select_related("club"),
    Game: Game.objects.filter(event__hidden=False).select_related("club", "event", "round"),
}
_EVENT_LINKS = Link.objects.select_related("event__club")
_OTHER_LINKS = Link.objects.select_related("club", "season", "team", "user")
_EVENT_SCOPES = (Scope.EVENT, Scope.NIGHT, Scope.TABLE, Scope.SIGN_UP)
#: A write reads the event and the round itself, once it holds their locks.
_GAME_LINKS_FOR_WRITING = Link.objects.select_related("game__club", "parent")
#: A round's seating is long, and no game needs it.
_GAME_LINKS = (
    _GAME_LINKS_FOR_WRITING.exclude(game__event__hidden=True)
    .select_related("game__event", "game__round")
    .defer("game__round__plan")
)


def actor(request: HttpRequest, link: Link | None = None) -> Actor:
    """The holder of this link or, with no link, the signed-in organizer. This checks no rights."""
    # Every browser that can post has its own CSRF cookie, which is enough to tell phones apart.
    cookie = request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")
    device = hashlib.sha256(cookie.encode()).hexdigest()[:32] if cookie else ""
    if link:
        return Actor(link=link, device=device)
    return Actor(user_id=organizer(request).pk, device=device, consents="consent" in request.POST)


class SignInNeeded(PermissionDenied):
    """The 403 page turns this into an offer to sign in."""


class Suspended(PermissionDenied):
    def __init__(self) -> None:
        super().__init__(
            "This club is suspended. Nothing has been lost, and its links will work again once it is "
            "restored. An organizer can ask whoever runs this site."
        )


class NoPreview(Http404):
    """A chat app has fetched a private club's link, to show a preview of it."""


def refuse_preview(club: Club) -> None:
    if is_for_preview.get() and not club.is_public:
        raise NoPreview


def enter(club: Club) -> None:
    """The last step of every check that lets a visitor into a club."""
    if club.deleted_at:
        raise Http404
    refuse_preview(club)
    if club.suspended_at:
        raise Suspended
    follow_club(club)
    shown_club.set(club)


def organizer(request: HttpRequest) -> User:
    """The signed-in organizer, for pages that belong to no one club."""
    if not isinstance(request.user, User):
        raise SignInNeeded
    return request.user


def host(request: HttpRequest) -> User:
    """The signed-in host. Being the host gives no right to any club's pages."""
    user = organizer(request)
    if not is_host(user):
        raise PermissionDenied("Only this site's host can do that.")
    return user


def hosted_clubs(request: HttpRequest) -> QuerySet[Club]:
    """Every club, for the host's own pages."""
    host(request)
    return Club.objects.filter(deleted_at=None)


def link(token: str, *scopes: str) -> Link:
    """A valid link of one of these scopes, with what it points at."""
    links = _EVENT_LINKS if scopes[0] in _EVENT_SCOPES else _OTHER_LINKS
    found = _valid_link(links, token, *scopes)
    if owner := found.event.club if found.event else found.club:
        enter(owner)
    return found


def emailed(rows: QuerySet[M], token: str) -> M:
    """The row with this token, which was sent to one address and is shown on no page."""
    return _first(rows.filter(token=token))


def grant(request: HttpRequest, link: Link) -> None:
    """Let this browser read the club or the event that the link opens, until the link is revoked."""
    kept = [pk for pk in request.session.get(_GRANTS, []) if pk != link.pk]
    request.session[_GRANTS] = [*kept, link.pk][-_MOST_GRANTS:]


def note_sign(request: HttpRequest, link: Link) -> None:
    """Note that this browser has scanned a table's sign, for `game_for_taps`."""
    signs = request.session.get(_SIGNS, [])
    if link.pk not in signs:
        request.session[_SIGNS] = [*signs, link.pk][-_MOST_SIGNS:]


def has_opened(request: HttpRequest, link: Link) -> bool:
    return link.pk in request.session.get(_GRANTS, [])


def club(request: HttpRequest, pk: int, *, change: bool = False) -> Club:
    return _fetch(request, Club, pk, change)


def club_by_logo_key(pk: int, key: str) -> Club:
    """A logo is for whoever may open a page that shows it, which a link alone can allow."""
    found = part(Club.objects.all(), pk)
    if not (found.is_public or constant_time_compare(key, logo_key(found))):
        raise Http404
    enter(found)
    return found


def season(request: HttpRequest, pk: int, *, change: bool = False) -> Season:
    return _fetch(request, Season, pk, change)


def event(request: HttpRequest, pk: int, *, change: bool = False) -> Event:
    return _fetch(request, Event, pk, change)


def player(request: HttpRequest, pk: int, *, change: bool = False) -> Player:
    return _fetch(request, Player, pk, change)


def player_on_ladder(request: HttpRequest, pk: int, event_pk: int) -> Player:
    """A player, for pages about only this event. A ladder's code opens those of the people who play on it.

    Unless the player's `club.is_readable`, the visitor may see nothing of them outside the ladder.
    """
    with suppress(Http404):
        return player(request, pk)
    ladder = event(request, event_pk)
    found = part(Player.objects.filter(club=ladder.club_id), pk)
    is_theirs = Q(player=found.resolved_id) | Q(player__merged_into=found.resolved_id)
    if not (ladder.is_ladder and Seat.objects.filter(is_theirs, game__event=ladder).exists()):
        raise Http404
    found.club = ladder.club
    return found


def team(request: HttpRequest, pk: int, *, change: bool = False) -> Team:
    return _fetch(request, Team, pk, change)


def job(request: HttpRequest, pk: int) -> Job:
    """Rights are checked each time, so a job's file is closed to a visitor as soon as its subject is."""
    found = part(Job.objects.all(), pk)
    if found.club_id is None:
        if found.user_id is None or found.user_id != request.user.pk:
            raise Http404
    elif found.event_id:
        event(request, found.event_id, change=not found.for_readers)
    else:
        club(request, found.club_id, change=not found.for_readers)
    return found


def part(rows: QuerySet[M], pk: int) -> M:
    """A row that belongs to something already authorized, such as `part(event.entrants.all(), pk)`."""
    return _first(rows.filter(pk=pk) if pk <= LARGEST_ID else rows.none())


def readable_clubs(token: str) -> QuerySet[Club]:
    """For the read API: the public clubs, and the one that this token opens."""
    opened = Link.objects.valid().filter(token=token, scope=Scope.API).values("club")
    return Club.objects.filter(Q(is_public=True) | Q(pk__in=opened), suspended_at=None)


@dataclass(frozen=True)
class GameAccess:
    game: Game
    #: What names the game in this visitor's addresses: its id, or a link's token.
    ref: str
    link: Link | None
    can_score: bool

    @property
    def is_organizer(self) -> bool:
        return self.can_score and self.link is None

    @property
    def has_last_word(self) -> bool:
        """Whether the visitor may decide things as an organizer does. In a quick game, any scorer may."""
        return self.is_organizer or (self.can_score and self.game.club_id is None)

    @property
    def url(self) -> str:
        return f"/games/{self.ref}/"


def game(request: HttpRequest, ref: str, *, change: bool = False) -> GameAccess:
    """A game by a link's token, or by its id for those who can see its club or event."""
    if is_id(ref):
        found = _fetch(request, Game, int(ref), change)
        return GameAccess(found, ref, None, can_score=bool(found.club and found.club.is_organizer))
    return _linked_game(_GAME_LINKS, ref, change)


def game_for_taps(request: HttpRequest, ref: str) -> GameAccess:
    """`game` for writing. Taps that waited under a replaced link go through once its successor is opened."""
    try:
        if is_id(ref):
            return game(request, ref, change=True)
        return _linked_game(_GAME_LINKS_FOR_WRITING, ref, True)
    except Http404:
        old = _first(Link.objects.filter(token=ref, scope=Scope.GAME).select_related("game", "parent"))
    held = [pk for name in (_SIGNS, _GRANTS, _RECENT) for pk in request.session.get(name, [])]
    fresh = successor(old, Link.objects.valid().filter(pk__in=held).select_related("game", "parent"))
    if fresh is None:
        raise Http404
    return game(request, fresh.token, change=True)


def _linked_game(links: QuerySet[Link], token: str, change: bool) -> GameAccess:
    held = _valid_link(links, token, Scope.GAME, Scope.WATCH)
    assert held.game is not None
    if held.game.club:
        enter(held.game.club)
    else:
        follow_club(None)
    if change and held.scope != Scope.GAME:
        raise PermissionDenied("This link only watches the game. Ask the table for its scoring code.")
    return GameAccess(held.game, token, held, can_score=held.scope == Scope.GAME)


def game_by_bearer(request: HttpRequest, pk: int, *, change: bool = False) -> GameAccess:
    """For the scoring API: the game with this id, if the bearer token is one of its links."""
    token = request.headers.get("Authorization", "").partition(" ")[2]
    links = _GAME_LINKS_FOR_WRITING if change else _GAME_LINKS
    if not token.isprintable() or (found := _linked_game(links, token, change)).game.pk != pk:
        raise Http404
    return found


def organized_clubs(request: HttpRequest) -> QuerySet[Club]:
    return Club.objects.filter(organizers=request.user.pk or 0)


def listed_clubs(request: HttpRequest) -> tuple[list[Club], list[Club]]:
    """For the home page: the clubs that this visitor organizes or is a member of, and some public ones."""
    opened = Link.objects.valid().filter(pk__in=request.session.get(_GRANTS, []), scope=Scope.MEMBERS)
    theirs = Q(pk__in=opened.values("club")) | Q(pk__in=organized_clubs(request))
    mine = list(Club.objects.filter(theirs, deleted_at=None).order_by("name"))
    public = Club.objects.filter(is_public=True, suspended_at=None).exclude(pk__in=[club.pk for club in mine])
    if is_on_the_internet():
        public = public.filter(is_listed=True)
    return mine, list(public.order_by("name")[:50])


def remember(request: HttpRequest, link: Link) -> None:
    """Note a game's link in this browser's own cookie, for `recent_games`."""
    recent = request.session.get(_RECENT, [])
    if recent[:1] != [link.pk]:
        request.session[_RECENT] = [link.pk, *(pk for pk in recent if pk != link.pk)][:_MOST_RECENT]


def recent_games(request: HttpRequest) -> list[Link]:
    """A link to each of this browser's last few games, newest first. A scoring link is preferred."""
    links = Link.objects.valid().filter(pk__in=request.session.get(_RECENT, [])).select_related("game__event")
    links = links.filter(game__club__suspended_at=None)
    return list({link.game_id: link for link in links.order_by("-game_id", "-scope")}.values())


def is_id(ref: str) -> bool:
    return ref.isascii() and ref.isdigit() and len(ref) < 20


def _first(rows: QuerySet[M]) -> M:
    """The row that a unique filter found."""
    for row in rows:
        return row
    raise Http404


def _valid_link(links: QuerySet[Link], token: str, *scopes: str) -> Link:
    found = _first(links.filter(token=token))
    if not found.is_valid or found.scope not in scopes:
        raise Http404
    return found


def _with_rights(request: HttpRequest, model: type[M]) -> QuerySet[M]:
    """The model's rows, each marked with whether the visitor is an organizer, a member or a guest there."""
    club = OuterRef("pk" if model is Club else "club")
    rights: dict[str, Any] = {}
    if request.user.pk:
        rights["organizes"] = RawSQL(
            # Every organizer's page asks, and the ORM is slow to build a subquery.
            "EXISTS (SELECT 1 FROM games_club_organisers o WHERE o.user_id = %s"
            f" AND o.club_id = {model._meta.db_table}.{'id' if model is Club else 'club_id'})",
            [request.user.pk],
            BooleanField(),
        )
    if opened := request.session.get(_GRANTS):
        links = Link.objects.valid().filter(pk__in=opened)
        rights["is_member"] = Exists(links.filter(scope=Scope.MEMBERS, club=club))
        if model in (Event, Game):
            rights["is_guest"] = Exists(links.filter(event=OuterRef("pk" if model is Event else "event")))
    rows: QuerySet[M] = _ROWS[model].annotate(**rights)
    return rows


def _fetch(request: HttpRequest, model: type[M], pk: int, change: bool) -> M:
    """Read the row and the visitor's rights in one query, and refuse a visitor who lacks them."""
    row = once_if_publishing((model, pk), lambda: part(_with_rights(request, model), pk))
    owner = row if isinstance(row, Club) else getattr(row, "club", None)
    if owner is None:
        raise Http404
    owner.is_organizer = getattr(row, "organizes", False)
    is_open = owner.is_public or owner.pk == published_club()
    owner.is_readable = owner.is_organizer or is_open or getattr(row, "is_member", False)
    if not (owner.is_readable or getattr(row, "is_guest", False)):
        raise Http404
    enter(owner)
    if change and not owner.is_organizer:
        organizer(request)
        raise PermissionDenied("Only this club's organizers can do that.")
    return row
