"""Every action that the code logs has a sentence. The actions are found by reading the source."""

import ast
from pathlib import Path

from games import features
from games.features.common.sentences import SENTENCES
from games.features.scoring.queries import history
from games.models import Hand, Ruling

#: What each action that is built from a value can be. A night's total is logged as "totals.imported".
BUILT = {
    "hand.": [Hand.State.HELD, Hand.State.MERGED],
    "standings.": [kind for kind in Ruling.Kind if kind != Ruling.Kind.TOTAL],
}
#: This only records a sender's key, and no page lists it.
NEVER_SHOWN = {"game.unchanged"}


def nodes(tree, kind):
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def values_of(expression, function):
    """The actions that an expression can give. One that can't be followed fails the test."""
    match expression:
        case ast.Constant(str(action)):
            return {action}
        case ast.IfExp(_, one, other):
            return values_of(one, function) | values_of(other, function)
        case ast.JoinedStr([ast.Constant(start), _]) if start in BUILT:
            return {f"{start}{value}" for value in BUILT[start]}
        case ast.Name("action"):
            given = [one.value for one in nodes(function, ast.Assign) if ast.unparse(one.targets) == "action"]
            if given or "action" in [one.arg for one in nodes(function, ast.arg)]:
                return {action for value in given for action in values_of(value, function)}
    raise AssertionError(f"{function.name} logs {ast.unparse(expression)}, which this test can't follow")


def logged_actions():
    """What is passed as `action` to `log`, or to any service that takes an `action` and passes it on."""
    files = Path(features.__file__).parent.rglob("*.py")
    functions = {one: path for path in files for one in nodes(ast.parse(path.read_text()), ast.FunctionDef)}
    calls = {}
    for function in functions:
        for call in nodes(function, ast.Call):
            name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
            calls.setdefault(name, []).append((function, call))

    found, loggers = set(), [one for one in functions if one.name == "log"]
    for logger in loggers:
        place = [one.arg for one in (*logger.args.args, *logger.args.kwonlyargs)].index("action")
        for function, call in calls.get(logger.name, ()):
            if logger.name.startswith("_") and functions[function] != functions[logger]:
                continue
            by_name = {one.arg: one.value for one in call.keywords}
            found |= values_of(by_name.get("action") or call.args[place], function)
            if "action" in [one.arg for one in nodes(function.args, ast.arg)] and function not in loggers:
                loggers.append(function)
    return found


def test_every_logged_action_has_a_sentence():
    logged = logged_actions()
    assert {"club.created", "round.reopened", "event.closed", "hand.undone", "standings.cut"} <= logged
    in_history = {one.value for one in nodes(ast.parse(Path(history.__file__).read_text()), ast.Constant)}
    assert sorted(logged - SENTENCES.keys() - in_history - NEVER_SHOWN) == []
