from collections import Counter
from random import Random

import pytest

from games.seating import Move, Round, Table, moves, plan_rotation
from tests.depth import sampled
from tests.seating.counting import (
    assert_everyone_once,
    assert_fair_byes,
    meetings,
    partners,
    repeats,
    table_of,
)


def test_sixteen_planned_and_thirteen_come():
    planned = plan_rotation(range(16), 8)
    plan = plan_rotation(range(13), 8, keep=planned)
    for round_ in plan:
        assert_everyone_once(round_, range(13))
    assert_fair_byes(plan, range(13))
    assert repeats(partners(plan)) == 0
    assert repeats(meetings(plan)) <= 67


@pytest.mark.parametrize("size", sampled([9, 12, 13, 14, 21], every=2))
def test_after_round_three_one_leaves_and_two_join(size):
    planned = plan_rotation(range(size), 8)
    now = [*range(1, size), 100, 101]
    rest = plan_rotation(now, 5, played=planned[:3], keep=planned[3:], effort=0.3)
    for round_ in rest:
        assert_everyone_once(round_, now)
    assert repeats(partners(planned[:3] + rest)) == 0
    assert not {100, 101} & set(rest[0].byes)
    assert_fair_byes(planned[:3] + rest, range(1, size))


def test_a_latecomer_neither_owes_byes_nor_escapes_them():
    played = plan_rotation(range(5), 10)
    rest = plan_rotation(range(6), 3, played=played)
    assert 5 not in rest[0].byes
    assert Counter(player for round_ in rest for player in round_.byes) == dict.fromkeys(range(6), 1)


def test_someone_who_comes_back_plays_at_once():
    first = Round((Table(1, (0, 1, 2, 3)),), (4,))
    second = Round((Table(1, (1, 2, 3, 4)),))
    for seed in range(10):
        assert plan_rotation(range(5), 1, played=[first, second], seed=seed)[0].byes not in [(0,), (4,)]


@pytest.mark.parametrize(
    ("players", "offered", "seated"), [(15, 2, 1), (14, 2, 2), (13, 2, 0), (16, 2, 0), (3, 1, 1)]
)
def test_fill_ins_play_only_to_complete_a_table(players, offered, seated):
    for round_ in plan_rotation(range(players), 3, fill_ins=range(100, 100 + offered)):
        assert_everyone_once(round_, [*range(players), *range(100, 100 + seated)])


def test_a_pinned_player_stays_all_night_and_the_chart_is_as_good():
    plan = plan_rotation(range(24), 8, pins={5: 3})
    assert {table_of(round_, 5) for round_ in plan} == {3}
    assert repeats(meetings(plan)) <= 18


def test_two_players_pinned_to_one_table_are_the_only_ones_to_meet_again():
    plan = plan_rotation(range(48), 8, pins={0: 1, 1: 1}, effort=0.3)
    assert repeats(partners(plan)) == 0
    assert {pair for pair, times in meetings(plan).items() if times > 1} == {frozenset((0, 1))}


def test_a_pinned_table_stays_open_when_the_room_shrinks():
    for round_ in plan_rotation(range(8), 4, pins={5: 4, 99: 2}):
        assert [table.number for table in round_.tables] == [1, 4]
        assert table_of(round_, 5) == 4


def test_two_people_kept_apart_never_share_a_table_when_there_is_room():
    plan = plan_rotation(range(16), 8, apart=[(0, 1), (2, 3)], effort=0.3)
    assert not {frozenset((0, 1)), frozenset((2, 3))} & meetings(plan).keys()
    assert repeats(partners(plan)) == 0


@pytest.mark.parametrize("players", [4, 5, 6, 8])
def test_two_people_kept_apart_never_partner_though_others_must_repeat(players):
    assert frozenset((0, 1)) not in partners(plan_rotation(range(players), 12, apart=[(0, 1)], effort=0.2))


@pytest.mark.parametrize("size", [13, 16, 40])
def test_nobody_moves_when_nothing_has_changed(size):
    planned = plan_rotation(range(size), 8)
    assert plan_rotation(range(size), 5, played=planned[:3], keep=planned[3:], seed=9) == planned[3:]


def test_a_replacement_takes_the_empty_seat_and_nobody_else_changes_table():
    planned = plan_rotation(range(40), 8)
    rest = plan_rotation([*range(1, 40), 99], 5, played=planned[:3], keep=planned[3:])
    assert {move.player for move in moves(planned[3:], rest) if move.old_table != move.new_table} == {99}


def test_few_move_in_a_large_hall_when_one_leaves():
    planned = plan_rotation(range(200), 8)
    rest = plan_rotation(range(1, 200), 5, played=planned[:3], keep=planned[3:])
    assert repeats(meetings(planned[:3] + rest)) == 0
    assert sum(move.old_table != move.new_table for move in moves(planned[3:], rest)) <= 5 * 10


def test_moves_lists_changes_of_table_and_of_partner():
    old = Round((Table(1, (1, 2, 3, 4)),), (5,))
    new = Round((Table(1, (1, 2, 3, 5)),), (4,))
    assert moves([old], [new]) == (Move(0, 2, 1, 1), Move(0, 4, 1, None), Move(0, 5, None, 1))


@pytest.mark.parametrize("seed", sampled(range(30), every=4))
def test_any_night_of_comings_and_goings_keeps_every_promise(seed):
    rng = Random(seed)
    here = list(range(rng.randint(8, 45)))
    pins, apart = {0: rng.randint(1, 4), 1: rng.randint(1, 2)}, [(2, 3), (0, 4)]
    played, plan = [], ()
    for left in range(rng.randint(3, 8), 0, -1):
        for _ in range(rng.randint(0, 2)):
            if len(here) > 8:
                here.pop(rng.randrange(5, len(here)))
        late = [1000 * left + i for i in range(rng.randint(0, 2))] if played else []
        here += late
        plan = plan_rotation(here, left, played=played, keep=plan[1:], pins=pins, apart=apart, effort=0.03)
        for round_ in plan:
            assert_everyone_once(round_, here)
            assert all(table_of(round_, player) in (None, number) for player, number in pins.items())
        assert not set(late) & set(plan[0].byes)
        played.append(plan[0])
    assert not partners(played).keys() & set(map(frozenset, apart))
    assert_fair_byes(played, set(here) & {*played[0].seated, *played[0].byes})
