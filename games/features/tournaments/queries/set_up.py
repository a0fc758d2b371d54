"""What a tournament's set-up comes to, in plain words."""

from games import seating
from games.models import Stage, StageOptions
from games.rules import Rules, words
from games.rules.english import counted

Format = Stage.Format
_SMALL = ("none", "one", "two", "three")


def _length(rules: Rules) -> str:
    if rules.hand_limit and not rules.target:
        return f"of {counted(rules.hand_limit, 'hand')}"
    return words.summary(rules).split(",")[0].lower()


def describe(format: str, options: StageOptions, rules: Rules, count: int, fill_ins: int = 0) -> str:
    """For example, "13 players: 3 tables, 8 rounds of 8 hands, one sits out each round." """
    teams = Stage(format=format).has_teams
    used = 0 if teams else seating.fill_ins_needed(count, fill_ins)
    who = counted(count, "team" if teams else "player") + (f" and {counted(used, 'fill-in')}" if used else "")
    if count + used < (2 if teams else 4):
        return f"{who}: too few to fill a table."
    if format == Format.KNOCKOUT:
        return f"{who}: {_knockout(options, rules, count)}"

    pools = [count + used]
    if format == Format.ROUND_ROBIN:
        if 2 * options.pools > count:
            return f"{who}: too few for {options.pools} pools, since a pool needs 2 teams."
        pools = [len(pool) for pool in seating.split_pools(range(count), options.pools)]
    per_table = 2 if teams else 4
    tables, out = (sum(parts) for parts in zip(*(divmod(size, per_table) for size in pools), strict=True))
    all_meet = max(size - 1 + size % 2 for size in pools)
    rounds = options.rounds or all_meet
    sitting = f"{_SMALL[out] if out < 4 else out} sit{'s' * (out == 1)} out each round"
    parts = [counted(tables, "table"), f"{counted(rounds, 'round')} {_length(rules)}"]
    notes = [f"{who}: {', '.join(parts)}, {sitting if out else 'nobody sits out'}."]

    if format == Format.ROTATING:
        fresh = rounds * 2 * tables <= pools[0] * (pools[0] - 1) // 2
        notes.append(
            "A new partner every round." if fresh else "Some people will be partners more than once."
        )
    elif format == Format.MOVE_UP:
        losers = "move down" if options.losers_move_down else "stay"
        notes.append(f"Winners move up a table, losers {losers}, and partners split.")
    elif format == Format.SWISS:
        notes.append("Teams with like records meet." + " Some must meet twice." * (rounds > all_meet))
    elif rounds >= all_meet:
        within = f" in its pool, of which there are {len(pools)}" if len(pools) > 1 else ""
        notes.append(f"Every team meets every other{within}.")
    if options.minutes:
        notes.append(f"Each round has {counted(options.minutes, 'minute')} on the clock.")
    if options.playoff:
        top = f"{options.playoff} teams play" if teams else f"{2 * options.playoff} pair off for"
        notes.append(f"Then the top {top} a knockout.")
    return " ".join(notes)


def _knockout(options: StageOptions, rules: Rules, teams: int) -> str:
    bracket = seating.knockout(range(1, teams + 1), double=options.double)
    certain = [match for match in bracket.matches if not match.if_needed]
    each = "the best of three games" if options.best_of > 1 else "one game"
    byes = 2 ** (teams - 1).bit_length() - teams
    return (
        f"{counted(len(certain), 'match', 'matches')} over {counted(certain[-1].round, 'round')}, "
        f"each {each} {_length(rules)}. A team is out after {'two losses' if options.double else 'one loss'}."
        + (f" {counted(byes, 'team starts', 'teams start')} with a bye." if byes else "")
    )
