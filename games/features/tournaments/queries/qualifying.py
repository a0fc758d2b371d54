"""Who goes through to a knockout."""

from games import seating
from games.features.standings.queries.tables import event_table
from games.features.tournaments.queries.tournament import Tournament
from games.models import Entrant


def pools_in_order(tournament: Tournament) -> list[list[tuple[int, Entrant]]]:
    """Each pool's entrants with their ranks in it, best first. Without pools, everyone is one pool."""
    stage, found = tournament.first, []
    for numbers in stage.pools if len(stage.pools) > 1 else [list(tournament.present)]:
        here = (tournament.present[number] for number in numbers if number in tournament.present)
        ids = {entrant.who.pk: entrant for entrant in here if not entrant.fill_in}
        among = list(ids) if len(stage.pools) > 1 else None
        table = event_table(tournament.event, stage=stage, among=among, teams=stage.has_teams)
        ranked: list[tuple[int, Entrant]] = []
        for level in table.order():
            rank = len(ranked) + 1
            ranked += [(rank, ids.pop(one)) for one in level if one in ids]
        found.append(ranked + [(len(ranked) + 1, entrant) for entrant in ids.values()])
    return found


def ranked_for_knockout(tournament: Tournament) -> list[tuple[int, Entrant]]:
    """Everyone who is still here, with their rank, best first. Ties are ordered by the stage's lot."""
    lot = tournament.first.lot
    return sorted(_ranked(tournament), key=lambda row: (row[0], seating.by_lot(lot, row[1].number)))


def _ranked(tournament: Tournament) -> list[tuple[int, Entrant]]:
    """Every pool's winner precedes any runner-up."""
    pools = pools_in_order(tournament)
    if len(pools) == 1:
        return pools[0]
    table = event_table(tournament.event, stage=tournament.first, teams=True)
    overall = {one: index for index, level in enumerate(table.order()) for one in level}
    keyed = [((rank, overall.get(e.who.pk, len(overall))), e) for pool in pools for rank, e in pool]
    keys = sorted(key for key, _ in keyed)
    return [(keys.index(key) + 1, entrant) for key, entrant in keyed]
