"""Local search on a chart. Work is counted in steps, so a seed gives the same chart on any machine."""

from math import exp
from random import Random

from games.seating.chart import RANKED, Orders, Weights, WorkingChart

# The first and last temperatures of a search. WARM suits a random chart, and COOL one that is already good.
WARM = (0.3, 0.1)
COOL = (0.16, 0.08)


def improve(chart: WorkingChart, rng: Random, steps: int, temperatures: tuple[float, float]) -> None:
    """Search for about this many steps, and change the chart to the best one found."""
    mend_partners(chart, rng, steps // 2)
    partnered = sum(code % chart.apart // chart.partner * pairs for code, pairs in chart.before.items())
    share_used = (partnered + chart.seats * chart.rounds / 2) / chart.before.total()
    # A repeated partner is priced very high in two cases. If few partnerships are left unused, a search
    # that allows a repeat seldom gets rid of it. If two players are pinned to one table, the search would
    # make them partners again and again, so that they aren't opponents.
    partners = 500.0
    if len(set(chart.pins.values())) == len(chart.pins):
        if share_used < 0.65 and not chart.apart_pairs:
            partners = 1.2
        elif share_used < 0.65 or chart.size < 12:
            partners = 6
    # When nearly every partnership is used, moving two partners together is almost the only useful move.
    couples = 0.75 if 0.85 < share_used <= 1 else 0.2
    weights = Weights(50 * partners, partners, 3, 0.8, 1, 0.1)
    anneal(chart, rng, steps * 9 // 10, weights, temperatures, couples=couples, enough=RANKED.meetings)
    # Changing partners within a table alters no meeting, so it can spread opponents at no cost.
    anneal(
        chart, rng, steps // 10, Weights(200 * partners, 4 * partners, 0, 3, 0, 1), WARM, within_tables=True
    )


class _Best:
    """The best chart seen. It is copied only when the search is about to leave it."""

    def __init__(self, chart: WorkingChart) -> None:
        self.chart = chart
        self.cost = chart.cost
        self.orders: Orders = chart.snapshot()

    def note(self) -> None:
        if self.chart.cost < self.cost:
            self.cost, self.orders = self.chart.cost, self.chart.snapshot()

    def restore(self) -> None:
        if self.chart.cost > self.cost or (self.chart.cost == self.cost and self.orders != self.chart.orders):
            self.chart.load(self.orders)


def mend_partners(chart: WorkingChart, rng: Random, steps: int) -> None:
    """Give whoever has a repeated partner a new one, and then mend any repeat that this causes.

    When nearly every partnership is needed, a random swap almost never helps; this walk finishes quickly.
    """
    met, unit, seats = chart.met, chart.partner, chart.seats
    best = _Best(chart)
    while steps > 0 and chart.excess(RANKED.partners) > 0:
        clashes = [
            (order, i)
            for order in chart.orders
            for i in range(seats)
            if met[order[i]][order[i ^ 2]] >= 2 * unit
        ]
        steps -= 1 + seats * chart.rounds // 25
        rng.shuffle(clashes)
        for order, i in clashes:
            row, mate = met[order[i]], order[i ^ 2]
            times = min(row[mate], chart.apart) // unit
            if times < 2 or steps <= 0:
                continue
            steps -= 4 + seats // 8
            fresh = [
                j
                for j in range(seats)
                if row[order[j]] // unit < times - 1 and j != i and chart.may_swap(order, i ^ 2, j)
            ]
            if not fresh:
                continue
            rng.shuffle(fresh)
            j = min(fresh[:12], key=lambda j: met[mate][order[j ^ 2]] // unit)
            chart.swap(order, i ^ 2, j)
        if chart.cost // RANKED.partners < best.cost // RANKED.partners:
            best.note()
    best.restore()


def _trade_byes(chart: WorkingChart, rng: Random) -> list[tuple[list[int], int, int]]:
    """Pick two players, and list the swaps that exchange their turns to sit out, if that is allowed."""
    orders, seats = chart.orders, chart.seats
    now = rng.randrange(chart.rounds)
    i, j = rng.randrange(seats, chart.size), rng.randrange(seats)
    a, b = orders[now][i], orders[now][j]
    if a in chart.pins or b in chart.pins:
        return []
    rests_a, rests_b = ([r for r, order in enumerate(orders) if one in order[seats:]] for one in (a, b))
    turn = chart.byes_before[a] + rests_a.index(now) - chart.byes_before[b]
    if not 0 <= turn <= len(rests_b) or (turn == len(rests_b) and rests_a[-1] != now):
        return []
    then = rests_b[turn : turn + 1]
    # With 6 or 7 players, sitting out twice running is sometimes the only way to a new partner.
    gap = 0 if chart.size < 8 and chart.excess(RANKED.partners) > 0 else 1
    for player, rests, gives, takes in ((a, rests_a, [now], then), (b, rests_b, then, [now])):
        kept = [r for r in rests if r not in gives] + [-1] * (player in chart.rested)
        if any(abs(r - taken) <= gap for r in kept for taken in takes):
            return []
        if player in chart.late and (0 in takes or 0 in gives):
            return []
    return [(orders[now], i, j), *((orders[r], orders[r].index(a), orders[r].index(b)) for r in then)]


def _try_byes(chart: WorkingChart, rng: Random, price: list[float], temperature: float, best: _Best) -> None:
    swaps = _trade_byes(chart, rng)
    if not swaps:
        return
    first, i, j = swaps[0]
    rows = chart.met[first[i]], chart.met[first[j]]
    before = sum(price[code] for row in rows for code in row)
    best.note()
    for swap in swaps:
        chart.swap(*swap)
    rise = sum(price[code] for row in rows for code in row) - before
    if rise > 0 and rng.random() >= exp(-rise / temperature):
        for swap in swaps:
            chart.swap(*swap)


def anneal(
    chart: WorkingChart,
    rng: Random,
    steps: int,
    weights: Weights,
    temperatures: tuple[float, float],
    *,
    couples: float = 0,
    within_tables: bool = False,
    enough: float = RANKED.opponents,
) -> None:
    """Improve the chart by swaps within a round, each moving a player who has a fault.

    `weights` steer the search, and let it pass through worse charts; the one kept is the best by `RANKED`.
    `couples` is the share of swaps that take both partners along.
    It stops early when no fault of rank `enough` or worse could be mended.
    """
    met, unit, seats, pins = chart.met, chart.partner, chart.seats, chart.pins
    price = chart.prices(weights)
    codes = len(price)
    # What it costs a pair to gain (add) or lose (drop) a game as partners (p) or opponents (o), or to have
    # one game turned into the other kind (to).
    add_p, add_o, drop_p, drop_o, to_p, to_o = (
        [price[(code + change) % codes] - price[code] for code in range(codes)]
        for change in (unit, 1, -unit, -1, unit - 1, 1 - unit)
    )
    random, swap = rng.random, chart.swap
    best = _Best(chart)
    batch = max(200, seats * chart.rounds)
    for done in range(0, steps, batch):
        if chart.excess(enough) <= 0:
            break
        temperature = temperatures[0] * (temperatures[1] / temperatures[0]) ** (done / steps)
        hopeless = 12 * temperature
        faulty = [
            (order, i)
            for order in chart.orders
            for i in range(seats)
            if drop_p[(row := met[order[i]])[order[i ^ 2]]]
            or drop_o[row[order[i ^ 1]]]
            or drop_o[row[order[i ^ 3]]]
        ]
        count = len(faulty)
        if not count:
            break
        for _ in range(batch):
            order, i = faulty[int(random() * count)]
            a, mate_a, left_a, right_a = order[i], order[i ^ 2], order[i ^ 1], order[i ^ 3]
            row_a = met[a]
            rise = drop_p[row_a[mate_a]] + drop_o[row_a[left_a]] + drop_o[row_a[right_a]]
            if not rise:
                continue
            kind = random()
            j = i ^ (1 if random() < 0.5 else 3) if within_tables or kind < 0.1 else int(random() * seats)
            b, mate_b, left_b, right_b = order[j], order[j ^ 2], order[j ^ 1], order[j ^ 3]
            row_b = met[b]
            together = False
            if i >> 2 == j >> 2:
                if not (i ^ j) & 1:
                    continue
                rise = to_o[row_a[mate_a]] + to_o[row_b[mate_b]] + to_p[row_a[mate_b]] + to_p[row_b[mate_a]]
            elif pins and (a in pins or b in pins):
                continue
            elif kind < 1 - couples:
                rise += (
                    drop_p[row_b[mate_b]] + drop_o[row_b[left_b]] + drop_o[row_b[right_b]]
                    + add_p[row_a[mate_b]] + add_o[row_a[left_b]] + add_o[row_a[right_b]]
                    + add_p[row_b[mate_a]] + add_o[row_b[left_a]] + add_o[row_b[right_a]]
                )  # fmt: skip
            elif pins and (mate_a in pins or mate_b in pins):
                continue
            else:
                together = True
                row_c, row_d = met[mate_a], met[mate_b]
                rise = (
                    drop_o[row_a[left_a]] + drop_o[row_a[right_a]]
                    + add_o[row_a[left_b]] + add_o[row_a[right_b]]
                    + drop_o[row_c[left_a]] + drop_o[row_c[right_a]]
                    + add_o[row_c[left_b]] + add_o[row_c[right_b]]
                    + drop_o[row_b[left_b]] + drop_o[row_b[right_b]]
                    + add_o[row_b[left_a]] + add_o[row_b[right_a]]
                    + drop_o[row_d[left_b]] + drop_o[row_d[right_b]]
                    + add_o[row_d[left_a]] + add_o[row_d[right_a]]
                )  # fmt: skip
            if rise > 0 and (rise > hopeless or random() >= exp(-rise / temperature)):
                continue
            if rise > 0 or seats < 64:
                best.note()
            swap(order, i, j)
            if together:
                swap(order, i ^ 2, j ^ 2)
            if chart.cost <= chart.floor:
                return
        if seats < chart.size < 64 and not within_tables:
            for _ in range(batch // 50):
                _try_byes(chart, rng, price, temperature, best)
        best.note()
    best.restore()
