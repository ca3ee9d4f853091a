"""A digest of an object of this process, with all of the user's code and data that it reaches."""

from __future__ import annotations

import dis
import functools
import hashlib
import os
import pickle
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from uttt._code import is_installed
from uttt._native import Player
from uttt._param import AgentType, own_attributes, values_of

# What Python adds to a class by where it stands, or once it has been copied.
_BOOKKEEPING = ("__firstlineno__", "__slotnames__")

_MAX_PATH_CHARS = 200


class Scratch:
    """What a bot keeps from move to move. It is no part of the bot's digest."""


class Digest(pickle.Pickler):
    """Pickles `thing` into a hash, with code in place of its name. The `owner` of an attribute is left out.

    Attributes:
        text: The hash.
        files: The files that its strings name.
    """

    def __init__(self, thing: object, owner: object = ...) -> None:
        hasher = hashlib.sha256()
        super().__init__(SimpleNamespace(write=hasher.update), 4)
        self.files: set[str] = set()
        # The objects are kept, so that no other gets the same id.
        self._seen = {id(owner): (0, owner)}
        self.dump(thing)
        self.text = hasher.hexdigest()

    def persistent_id(self, thing: Any) -> object:
        if id(thing) in self._seen:
            return self._seen[id(thing)][0]
        if isinstance(thing, str) and len(thing) < _MAX_PATH_CHARS and "." in thing and os.path.isfile(thing):
            self.files.add(thing)
        parts = _parts(thing)
        if parts is not None:
            self._seen[id(thing)] = len(self._seen), thing
        return parts

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, os.PathLike):
            return str, (os.fspath(thing),)
        if isinstance(thing, (type, FunctionType)):
            return NotImplemented
        try:
            reduced = thing.__reduce_ex__(4)
        except Exception:
            # A lock or a connection says nothing of how a bot plays.
            reduced = type(thing).__qualname__
        return (str, (reduced,)) if isinstance(reduced, str) else reduced


def _parts(thing: Any) -> list[object] | None:
    """What stands for something that pickle would take by name, or in an order that changes."""
    if isinstance(thing, (set, frozenset)):
        return [sorted(Digest(each).text for each in thing)]
    if isinstance(thing, Player):
        return [*thing.__getnewargs__()]
    if isinstance(thing, Scratch):
        return []
    if isinstance(thing, ModuleType):
        return [thing.__name__]
    if isinstance(thing, CodeType):
        return [thing.co_code, thing.co_names, thing.co_consts]
    if isinstance(thing, (type, FunctionType)) and not _is_own(thing.__module__):
        return [thing.__qualname__, vars(thing).get("__wrapped__")]
    if isinstance(thing, FunctionType):
        cells = [cell.cell_contents for cell in thing.__closure__ or ()]
        named = list(_globals_of(thing.__code__, thing.__globals__))
        return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, cells, named]
    if isinstance(thing, type):
        return [thing.__bases__, [member for member in vars(thing).items() if member[0] not in _BOOKKEEPING]]
    if isinstance(thing, (MethodType, staticmethod, classmethod)):
        return [thing.__func__, getattr(thing, "__self__", None)]
    if isinstance(thing, (property, functools.cached_property)):
        return [thing.fget if isinstance(thing, property) else thing.func]
    if isinstance(type(thing), AgentType):
        return [type(thing), values_of(thing), sorted(own_attributes(thing).items())]
    return [thing.__wrapped__] if callable(thing) and hasattr(thing, "__wrapped__") else None


def _globals_of(code: CodeType, scope: dict[str, Any]) -> Iterator[object]:
    """The globals that `code` uses, and what it uses of the user's own modules."""
    for instruction in dis.get_instructions(code):
        if instruction.opname == "LOAD_GLOBAL":
            value = scope.get(instruction.argval)
            yield value
            if isinstance(value, ModuleType) and _is_own(value.__name__):
                yield from (vars(value).get(name) for name in code.co_names)
        elif isinstance(instruction.argval, CodeType):
            yield from _globals_of(instruction.argval, scope)


def _is_own(module: str) -> bool:
    file = getattr(sys.modules.get(module), "__file__", None)
    is_library = module in sys.builtin_module_names or (isinstance(file, str) and is_installed(file))
    return module == "__main__" or not is_library
