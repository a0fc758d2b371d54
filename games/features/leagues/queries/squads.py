"""The pairs that sit for each team in a match's games."""

from games.features.leagues.queries.fixtures import FixtureState, members_of, usual_pairs
from games.models import Player, Team

Pair = list[Player]


def line_up(state: FixtureState, team: Team) -> list[Pair]:
    """A squad's pairs, one for each table. Until it names them, they are its members in order."""
    fixture = state.fixture
    named = fixture.line_ups.get(str(team.pk), {}).get("pairs", [])
    ids = [one for pair in named for one in pair]
    known = Player.objects.select_related("merged_into").in_bulk(ids)
    players = [known[one].resolved for one in ids] if ids and len(known) == len(ids) else members_of(team)
    return [players[2 * table : 2 * table + 2] for table in range(fixture.tables)]


def named_by_itself(state: FixtureState, team: Team) -> bool:
    return bool(state.fixture.line_ups.get(str(team.pk), {}).get("own"))


def pairs_by_game(state: FixtureState) -> dict[int, list[Pair]]:
    """For each game's number, the home pair and the away pair that it would start with."""
    if state.fixture.tables == 1:
        return dict.fromkeys((slot.number for slot in state.slots), usual_pairs(state))
    home, away = (line_up(state, team) for team in state.fixture.teams)
    return {slot.number: [home[slot.table - 1], away[slot.away_pair - 1]] for slot in state.slots}
