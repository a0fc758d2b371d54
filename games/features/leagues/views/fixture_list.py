"""An organiser's side of a team league: its teams, their links and the fixture list."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from games.features.clubs.services import sharing
from games.features.common import access
from games.features.common.queries.roster import in_several_teams
from games.features.common.views.handling import form_page, posted, refusals
from games.features.leagues.forms.fixtures import FixtureListForm, SeasonTeamsForm
from games.features.leagues.queries.fixtures import fixtures_of, members_of, replaceable_nights
from games.features.leagues.services import fixtures
from games.features.scoring.forms.house_rules import RulesForm
from games.models import Season
from games.rules.english import long_date


def _for_individuals(request: HttpRequest, season: Season) -> HttpResponse:
    messages.info(request, "This season ranks individuals. For teams and fixtures, choose “Fixed teams”.")
    return redirect("season-settings", season.pk)


@form_page
def teams(request: HttpRequest, pk: int) -> HttpResponse:
    season = access.season(request, pk, change=True)
    if not season.ranks_teams:
        return _for_individuals(request, season)
    playing = list(season.teams.order_by("name"))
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
        "unlisted": [team for team in playing if team.pk not in listed],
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
    last = fixtures_of(season).last() or (season.previous and fixtures_of(season.previous).last())
    initial: dict[str, object] = {}
    if last:
        initial = {
            "length": last.match.length,
            "best_of": last.match.best_of,
            "time": last.time,
            "place": last.place,
        }
    waiting = replaceable_nights(season).order_by("date", "pk")
    if first := waiting.first():
        initial["first_date"] = first.date
    form = FixtureListForm(posted(request), initial=initial)
    rules_form = RulesForm(
        posted(request), current=last.match.stage.rules if last else season.club.rules, seats=4
    )
    if form.is_valid() and rules_form.is_valid():
        with refusals(form):
            nights = fixtures.plan_fixtures(
                season=season, actor=access.actor(request), rules=rules_form.rules, **form.plan()
            )
            messages.success(
                request,
                f"The fixtures run to {long_date(nights[-1].date)}. "
                "Each team scores its own from its link, which you will find under Teams.",
            )
            return redirect("season-events", pk)
    count = season.teams.count()
    context = {
        "season": season,
        "form": form,
        "rules_form": rules_form,
        "teams": count,
        "nights": count - 1 + count % 2,
        "waiting": waiting,
        "postponed": fixtures_of(season).filter(event__in=waiting, postponed=True),
    }
    return render(request, "leagues/fixtures/plan.html", context)
