"""An organiser's side of a team league: its teams, their links and the fixture list."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from games.features.clubs.services import sharing
from games.features.common import access
from games.features.common.queries.roster import in_several_teams
from games.features.common.views.handling import form_page, posted, refusals
from games.features.leagues.forms.divisions import DivisionsForm
from games.features.leagues.forms.fixtures import FixtureListForm, SeasonTeamsForm
from games.features.leagues.queries.fixtures import fixtures_of, members_of, replaceable_nights
from games.features.leagues.services import fixtures
from games.features.leagues.services.divisions import set_divisions
from games.features.scoring.forms.house_rules import RulesForm
from games.models import Season
from games.rules.english import long_date


def _for_individuals(request: HttpRequest, season: Season) -> HttpResponse:
    messages.info(request, "This season ranks individuals. For teams and a schedule, choose “Fixed teams”.")
    return redirect("season-settings", season.pk)


@form_page
def teams(request: HttpRequest, pk: int) -> HttpResponse:
    season = access.season(request, pk, change=True)
    if not season.ranks_teams:
        return _for_individuals(request, season)
    playing = list(season.teams.order_by("name"))
    struck = set(season.strike_outs.values_list("team", flat=True))
    divisions = dict(season.divisions.values_list("teams", "name"))
    for team in playing:
        vars(team)["note"] = "struck out" if team.pk in struck else divisions.get(team.pk, "")
    in_club = list(season.club.teams.order_by("name"))
    form = SeasonTeamsForm(posted(request), teams=in_club, initial={"teams": [t.pk for t in playing]})
    if form.is_valid():
        with refusals(form):
            new = form.cleaned_data["new"]
            fixtures.enter_teams(season=season, actor=access.actor(request), teams=form.chosen(), new=new)
            messages.success(request, "The season’s teams are saved.")
            return redirect("season-teams", pk)
    listed = {team for pair in fixtures_of(season).values_list("match__home", "match__away") for team in pair}
    context = {
        "season": season,
        "form": form,
        "playing": playing,
        "in_several_teams": in_several_teams(season),
        "in_club": in_club,
        "has_fixtures": bool(listed),
        "unlisted": [team for team in playing if team.pk not in listed | struck],
    }
    return render(request, "leagues/fixtures/teams.html", context)


@form_page
def team_link(request: HttpRequest, pk: int, team_pk: int) -> HttpResponse:
    season = access.season(request, pk, change=True)
    team = access.part(season.teams.all(), team_pk)
    if request.method == "POST":
        shown = request.POST.get("shown", "")
        sharing.replace_team_link(season=season, actor=access.actor(request), team=team, shown=shown)
        messages.success(request, f"{team} has a new link. The old one no longer works.")
        return redirect("season-team-link", pk, team_pk)
    context = {
        "season": season,
        "team": team,
        "members": members_of(team),
        "link": sharing.team_link(season, team),
    }
    return render(request, "leagues/fixtures/team_link.html", context)


@form_page
def plan(request: HttpRequest, pk: int) -> HttpResponse:
    season = access.season(request, pk, change=True)
    if not season.ranks_teams:
        return _for_individuals(request, season)
    divisions = list(season.divisions.all())
    division = next((one for one in divisions if str(one.number) == request.GET.get("division")), None)
    planned = fixtures_of(season).filter(division=division) if division else fixtures_of(season)
    last = planned.last() or (season.previous and fixtures_of(season.previous).last())
    initial: dict[str, object] = {}
    if last:
        initial = {
            "length": last.match.length,
            "best_of": last.match.best_of,
            "on_points": last.on_points,
            "tables": last.tables,
            "time": last.time,
            "place": last.place,
        }
    waiting = replaceable_nights(season).order_by("date", "pk")
    if division:
        waiting = waiting.filter(pk__in=planned.values("event"))
    if first := waiting.first():
        initial["first_date"] = first.date
    form = FixtureListForm(posted(request), initial=initial)
    rules_form = RulesForm(
        posted(request), current=last.match.stage.rules if last else season.club.rules, seats=4
    )
    if form.is_valid() and rules_form.is_valid():
        with refusals(form):
            nights = fixtures.plan_fixtures(
                season=season,
                actor=access.actor(request),
                rules=rules_form.rules,
                division=division,
                **form.plan(),
            )
            messages.success(
                request,
                f"The schedule runs to {long_date(nights[-1].date)}. "
                "Each team scores its own from its link, which you will find under Teams.",
            )
            return redirect("season-events", pk)
    playing = season.teams.exclude(strike_outs__season=season)
    sizes = (playing.filter(divisions=one).count() for one in ([division] if division else divisions))
    count = max(sizes, default=playing.count())
    context = {
        "season": season,
        "form": form,
        "rules_form": rules_form,
        "divisions": divisions,
        "division": division,
        "teams": count,
        "nights": count - 1 + count % 2,
        "waiting": waiting,
        "postponed": fixtures_of(season).filter(event__in=waiting, postponed=True),
    }
    return render(request, "leagues/fixtures/plan.html", context)


@form_page
def divisions(request: HttpRequest, pk: int) -> HttpResponse:
    season = access.season(request, pk, change=True)
    if not season.ranks_teams:
        return _for_individuals(request, season)
    form = DivisionsForm(posted(request), season=season)
    if form.is_valid():
        with refusals(form):
            names, actor = form.cleaned_data["names"], access.actor(request)
            set_divisions(season=season, actor=actor, names=names, places=form.places(), saw=form.saw)
            messages.success(request, "The divisions are saved." + " Check each team’s below." * bool(names))
            return redirect("season-divisions", pk)
    context = {"season": season, "form": form, "has_divisions": season.divisions.exists()}
    return render(request, "leagues/fixtures/divisions.html", context)
