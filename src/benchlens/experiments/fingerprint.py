"""Fingerprints of optimisers and problems, which tell which finished runs an edit has outdated.

A fingerprint covers the user's code and all that it refers to: helpers, classes, modules and values. It
leaves out comments and line numbers, so mending one function does not outdate its neighbours. Installed
libraries count by name alone.
"""

import dataclasses
import dis
import hashlib
import inspect
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from importlib.util import find_spec, resolve_name
from pathlib import PurePath
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from benchlens.experiments.optimizers.builtin import BuiltIn
from benchlens.experiments.problems import Problem
from benchlens.experiments.user_code import is_users_file, is_users_module

_BUILT_IN_EDITION = 1  # raise it when a built-in optimiser searches differently with the same settings
_PLAIN = (type(None), bool, int, float, complex, str, bytes, range, PurePath, np.generic)
_BOOKKEEPING = {"__module__", "__doc__", "__firstlineno__", "__slotnames__", "__builtins__"}
_MODULE_BOOKKEEPING = {"__file__", "__cached__", "__loader__", "__spec__", "__path__"}


class Fingerprints:
    """Takes fingerprints, and remembers those of shared parts.

    Parameters
    ----------
    with_state
        Whether the contents of lists, dicts and objects count. In a file that was just executed they are
        settings and data. In a live session they are as likely to be logs and counters, which every run
        changes.
    """

    def __init__(self, *, with_state: bool) -> None:
        self._with_state = with_state
        self._known: dict[int, tuple[object, str]] = {}  # holding the object keeps its id from reuse

    def of(self, value: object) -> str:
        """Sixteen hex digits."""
        if isinstance(value, _PLAIN):
            return _hash(repr(value).encode())
        if id(value) not in self._known:
            self._known[id(value)] = (value, "a cycle")
            parts = [self.of(part) for part in self._parts(value)]
            self._known[id(value)] = (value, _hash(" ".join(parts).encode()))
        return self._known[id(value)][1]

    def _parts(self, value: Any) -> list[Any]:
        match value:
            case BuiltIn():
                return [_BUILT_IN_EDITION, value.name, value.library, repr(value.settings), value.keeps_box]
            case Problem():
                box = np.array([value.lower, value.upper], dtype=float)
                return [value.function, box, value.final_target, value.bounded, value.unit]
            case FunctionType():
                return self._function_parts(value)
            case CodeType():
                return [value.co_code, value.co_consts, value.co_names, value.co_exceptiontable]
            case MethodType():
                return [value.__func__, value.__self__]
            case partial():
                return [value.func, value.args, *sorted(value.keywords.items())]
            case property():
                return [value.fget, value.fset]
            case type():
                return _class_parts(value)
            case ModuleType():
                return _attributes(value) if is_users_module(value) else [value.__name__]
            case np.ndarray() if not value.dtype.hasobject:
                return [value.dtype.str, value.shape, _hash(value.tobytes())]
            case tuple():
                return list(value)
            case frozenset():
                return sorted(self.of(item) for item in value)
        return self._object_parts(value)

    def _function_parts(self, function: FunctionType) -> list[Any]:
        code = function.__code__
        if _is_ours(function):
            return ["benchlens"]  # whatever a later release calls it
        if not is_users_file(code.co_filename):
            return [function.__module__, function.__qualname__, getattr(function, "__wrapped__", None)]
        instructions = list(_instructions(code))
        mentioned = {step.argval for step in instructions if isinstance(step.argval, str)}
        used = _variables(function, instructions) | _inner_imports(function, instructions)
        if not self._with_state:
            counters = {
                step.argval for step in instructions if step.opname in ("STORE_GLOBAL", "STORE_DEREF")
            }
            used = {name: value for name, value in used.items() if name not in counters}
        parts = [code, function.__defaults__, *sorted((function.__kwdefaults__ or {}).items())]
        for name, value in sorted(used.items()):
            if isinstance(value, ModuleType) and is_users_module(value) and "getattr" not in mentioned:
                parts += [item for item in _attributes(value) if item[0] in mentioned]
            else:
                parts.append((name, value))
        return parts

    def _object_parts(self, value: Any) -> list[Any]:
        kind = type(value)
        if wrapped := inspect.getattr_static(value, "__wrapped__", None):  # caches, compilers, staticmethod
            return [kind, value.__wrapped__ if inspect.ismemberdescriptor(wrapped) else wrapped]
        if dataclasses.is_dataclass(value) and kind.__dataclass_params__.frozen:
            return [kind, *(getattr(value, field.name, None) for field in dataclasses.fields(value))]
        if inspect.isbuiltin(value) or isinstance(value, np.ufunc):
            return [value.__name__]
        if not self._with_state:
            return [kind]
        if kind is list:
            return [kind, *value]
        if kind is dict:
            return [kind, *value.items()]
        if kind is set:
            return [kind, frozenset(value)]
        try:
            recipe = value.__reduce_ex__(4)  # what pickle would keep of it
        except Exception:
            return [kind, getattr(value, "__dict__", None)]
        return [kind, *(list(part) if isinstance(part, Iterator) else part for part in recipe)]


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _is_ours(definition: type | FunctionType) -> bool:
    return str(definition.__module__).startswith("benchlens.")


def _class_parts(kind: type) -> list[Any]:
    if _is_ours(kind):
        return ["benchlens"]
    module = sys.modules.get(kind.__module__)
    if module and not is_users_module(module):
        return [kind.__module__, kind.__qualname__]
    return [kind.__bases__, *_attributes(kind)]


def _attributes(owner: type | ModuleType) -> list[tuple[str, Any]]:
    ignored = _BOOKKEEPING | _MODULE_BOOKKEEPING
    return sorted((name, value) for name, value in vars(owner).items() if name not in ignored)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Those of a function, and of the functions and classes defined inside it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _variables(function: FunctionType, instructions: list[dis.Instruction]) -> dict[str, Any]:
    """The global and enclosing variables that a function reads."""
    names = {step.argval for step in instructions if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    variables = {name: function.__globals__[name] for name in names & function.__globals__.keys()}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not assigned yet
            variables[name] = cell.cell_contents
    return {name: value for name, value in variables.items() if name not in _MODULE_BOOKKEEPING}


def _inner_imports(function: FunctionType, instructions: list[dis.Instruction]) -> dict[str, ModuleType]:
    """The user's modules that a function imports only when it runs."""
    package = function.__globals__.get("__package__")
    modules = {}
    for step in instructions:
        if step.opname != "IMPORT_NAME":
            continue
        for name in (step.argval, f".{step.argval}"):  # the import may be a relative one
            with suppress(Exception):  # an import that fails is reported by the run
                full_name = resolve_name(name, package)
                spec = find_spec(full_name.partition(".")[0])
                if spec and spec.origin and is_users_file(spec.origin):
                    modules[full_name] = import_module(full_name)
    return modules
