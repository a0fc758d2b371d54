"""A list of the Python interface, which each release keeps in its folder as `interface.json`."""

import inspect
from dataclasses import fields, is_dataclass
from importlib import import_module

MODULES = ("games.rules", "games.seating", "games.standings", "games.queries.standings")


def _is_ours(thing):
    return getattr(thing, "__module__", "").startswith("games.")


def _parameters(thing):
    """The parameters in order, or `None` for a plain value. "=" ends an optional one; "*" is as in Python."""
    is_record = isinstance(thing, type) and (is_dataclass(thing) or hasattr(thing, "_fields"))
    if not (is_record or (callable(thing) and inspect.isroutine(thing))):
        return None
    bare = [
        one.replace(annotation=one.empty, default=one.empty if one.default is one.empty else ...)
        for one in inspect.signature(thing).parameters.values()
    ]
    return str(inspect.Signature(bare))[1:-1].replace("=Ellipsis", "=")


def _members(kind):
    names = {name for base in kind.__mro__ if _is_ours(base) for name in vars(base)}
    names.update(field.name for field in (fields(kind) if is_dataclass(kind) else ()))
    return sorted(name for name in names if not name.startswith("_"))


def interface():
    """Every public name, with the members of each class, and the parameters of whatever is called."""
    found = {}
    for module in map(import_module, MODULES):
        for name in module.__all__:
            thing = getattr(module, name)
            found[f"{module.__name__}.{name}"] = _parameters(thing)
            for member in _members(thing) if isinstance(thing, type) else ():
                found[f"{module.__name__}.{name}.{member}"] = _parameters(getattr(thing, member, None))
    return found
