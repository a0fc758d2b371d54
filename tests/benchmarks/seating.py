"""Prints the figures in docs/seating.md: `python -m tests.benchmarks.seating`."""

import time
from collections import Counter
from random import Random

from games.seating import fewest_repeat_meetings, measure, plan_rotation, round_robin, swiss_round
from tests.seating.test_rotation import PROMISED

SEEDS = range(3)
OTHERS = [(19, 8), (22, 8), (25, 8), (26, 8), (30, 10), (34, 12), (48, 47), (150, 50), (200, 50), (399, 50)]


def timed(work, *arguments, **options):
    start = time.process_time()
    result = work(*arguments, **options)
    return result, time.process_time() - start


def main():
    print("| size | repeated partners | most times as opponents | repeat meetings | bound | seconds |")
    print("|---|---|---|---|---|---|")
    for players, rounds, *_ in PROMISED + OTHERS:
        runs = [timed(plan_rotation, range(players), rounds, seed=seed) for seed in SEEDS]
        found = [measure(plan) for plan, _ in runs]
        print(
            f"| {players}x{rounds} | {max(q.repeat_partners for q in found)}"
            f" | {max(q.most_times_opposed for q in found)} | {max(q.repeat_meetings for q in found)}"
            f" | {fewest_repeat_meetings(players, rounds)} | {max(seconds for _, seconds in runs):.2f} |"
        )

    print("\n| work | seconds |\n|---|---|")
    for players, rounds in [(24, 8), (399, 10), (399, 50)]:
        plan = plan_rotation(range(players), rounds)
        _, seconds = timed(plan_rotation, range(1, players + 2), rounds - 3, played=plan[:3], keep=plan[3:])
        print(f"| Re-plan {players}x{rounds} after round 3, as one leaves and two join | {seconds:.2f} |")
    rng, wins, played, slowest = Random(0), Counter(), [], 0
    for _ in range(12):
        teams = sorted(range(200), key=lambda team: -wins[team])
        round_, seconds = timed(swiss_round, teams, scores=wins, played=played)
        wins.update(rng.choice(pairing.teams) for pairing in round_.pairings)
        played.append(round_)
        slowest = max(slowest, seconds)
    print(f"| Swiss for 200 teams, the slowest of 12 rounds | {slowest:.2f} |")
    print(f"| A round robin for 200 teams | {timed(round_robin, range(200))[1]:.2f} |")


if __name__ == "__main__":
    main()
