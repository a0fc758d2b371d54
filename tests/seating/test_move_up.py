from random import Random

import pytest

from games.seating import Round, SeatingError, Table, move_up_round
from tests.seating.counting import assert_everyone_once, assert_fair_byes, meetings, partners, table_of

# Odd numbers are side 0, and win.
LAST = Round((Table(1, (1, 2, 3, 4)), Table(2, (5, 6, 7, 8)), Table(3, (9, 10, 11, 12))))
WINNERS = {1: 0, 2: 0, 3: 0}


def tables(round_):
    return [set(table.seats) for table in round_.tables]


@pytest.mark.parametrize(
    ("down", "winners_leave", "expected"),
    [
        (False, False, [{1, 3, 5, 7}, {6, 8, 9, 11}, {10, 12, 2, 4}]),
        (False, True, [{2, 4, 5, 7}, {6, 8, 9, 11}, {10, 12, 1, 3}]),
        (True, False, [{1, 3, 5, 7}, {2, 4, 9, 11}, {6, 8, 10, 12}]),
        (True, True, [{2, 4, 5, 7}, {1, 3, 9, 11}, {6, 8, 10, 12}]),
    ],
)
def test_winners_move_up_and_partners_split(down, winners_leave, expected):
    round_ = move_up_round(
        range(1, 13), played=[LAST], winners=WINNERS, losers_move_down=down, winners_leave_head=winners_leave
    )
    assert tables(round_) == expected
    assert not partners([round_]).keys() & partners([LAST]).keys()


def test_whoever_sat_out_and_an_arrival_come_in_at_the_last_table():
    round_ = move_up_round(range(1, 15), played=[Round(LAST.tables, (13,))], winners=WINNERS)
    assert table_of(round_, 13) == table_of(round_, 14) == 3
    assert tables(round_)[:2] == [{1, 3, 5, 7}, {6, 8, 9, 11}]


def test_a_gap_is_filled_by_a_winner_from_below():
    round_ = move_up_round(range(2, 14), played=[LAST], winners=WINNERS)
    assert tables(round_)[0] == {3, 5, 7, 9}


def test_a_tie_is_settled_by_lot():
    def head(seed):
        round_ = move_up_round(range(1, 13), played=[LAST], winners={**WINNERS, 2: None}, seed=seed)
        return frozenset(round_.tables[0].seats)

    assert {head(seed) for seed in range(12)} == {frozenset({1, 3, 5, 7}), frozenset({1, 3, 6, 8})}
    assert head(4) == head(4)


def test_a_missing_result_is_named():
    with pytest.raises(SeatingError, match="Table 2 needs a result"):
        move_up_round(range(1, 13), played=[LAST], winners={1: 0, 3: 1})


def test_those_kept_apart_do_not_move_up_to_the_same_table():
    round_ = move_up_round(range(1, 13), played=[LAST], winners=WINNERS, apart=[(1, 5)])
    assert frozenset((1, 5)) not in meetings([round_])


def test_one_table_cannot_keep_a_player_from_everyone():
    with pytest.raises(SeatingError, match="kept apart"):
        move_up_round(range(4), apart=[(0, 1), (0, 2), (0, 3)])


@pytest.mark.parametrize("seed", range(40))
def test_any_night_keeps_every_promise(seed):
    rng = Random(seed)
    here = list(range(rng.randint(4, 40)))
    options = {"losers_move_down": seed % 2 == 0, "winners_leave_head": seed % 4 < 2, "seed": seed}
    played, winners = [], {}
    for number in range(1, 11):
        if len(here) > 4 and rng.random() < 0.3:
            here.pop(rng.randrange(3, len(here)))
        late = [100 + number] if played and rng.random() < 0.3 else []
        here += late
        round_ = move_up_round(here, played=played, winners=winners, pins={0: 2}, apart=[(1, 2)], **options)
        assert_everyone_once(round_, here)
        assert table_of(round_, 0) in (None, 2)
        assert not set(late) & set(round_.byes)
        assert not partners([round_]).keys() & {frozenset((1, 2)), *partners(played[-1:])}
        played.append(round_)
        winners = {table.number: rng.choice([0, 1, None]) for table in round_.tables}
    assert_fair_byes(played, [player for player in here if player < 100])
