import json
from collections.abc import Iterator
from random import Random

from games.seating import designs
from games.seating.chart import WorkingChart
from games.seating.design_search import exact
from games.seating.designs import Design
from games.seating.room import make_room
from games.seating.rotation import plan_rotation

# Common (players, rounds) at which nearly every pair must meet. A short search does well there only by luck.
BEST_SIZES = [(10, 10), *((players, 8) for players in (13, 16, *range(19, 27), 29, 30))]


def best(players: int, rounds: int, rng: Random) -> Design:
    """The best of several long runs of the ordinary planner."""
    chart = WorkingChart(make_room(range(players), (), None, ()), (), rounds)
    found = []
    for _ in range(4):
        plan = plan_rotation(range(players), rounds, seed=rng.randrange(10**6), effort=4)
        chart.load([[*round_.seated, *round_.byes] for round_ in plan])
        found.append((chart.cost, [list(round_.seated) for round_ in plan]))
        if chart.cost == chart.floor:
            break
    return min(found)[1]


def search() -> Iterator[tuple[str, int, Design]]:
    for players in exact.WHIST_SIZES:
        yield "whist", players, exact.whist(players, Random(players))
    yield "perfect", 16, exact.affine_plane()
    yield "perfect", 32, exact.doubled(exact.affine_plane(), Random(32))
    for players in exact.PERFECT:
        yield "perfect", players, exact.perfect(players, Random(players))
    for players, rounds in BEST_SIZES:
        yield "best", players, best(players, rounds, Random(players))


def main() -> None:
    # The planner's own store is refilled, so that the long runs start from the designs found before them.
    store = designs.stored()
    for found in store.values():
        found.clear()
    for kind, players, design in search():
        store[kind][f"{players}x{len(design)}"] = design
        print(kind, f"{players}x{len(design)}", flush=True)
    a_line_each = json.dumps(store, separators=(",", ":")).replace("]],", "]],\n").replace(":{", ":{\n")
    designs.STORE.write_text(a_line_each.replace("},", "\n},\n") + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
