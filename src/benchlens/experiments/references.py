"""What a function refers to, read from its bytecode."""

import dis
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec, resolve_name
from types import CodeType, FunctionType, ModuleType
from typing import Any

from benchlens.experiments.user_code import is_users_file, is_users_module

# What Python notes of where a module or class was defined, and so changes when nothing has.
_BOOKKEEPING = {
    "__builtins__",
    "__cached__",
    "__doc__",
    "__file__",
    "__firstlineno__",
    "__loader__",
    "__module__",
    "__path__",
    "__slotnames__",
    "__spec__",
}


def attributes(owner: type | ModuleType) -> list[tuple[str, Any]]:
    """What a class or module defines, by name."""
    return sorted((name, value) for name, value in vars(owner).items() if name not in _BOOKKEEPING)


def constants(code: CodeType) -> list[Any]:
    """Those that the code uses, which a docstring is not."""
    used = [step.arg for step in dis.get_instructions(code) if step.opcode in dis.hasconst]
    return [code.co_consts[index] for index in used if index is not None]


def enclosed(function: FunctionType) -> dict[str, Any]:
    """The variables of a closure."""
    variables = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not assigned yet
            variables[name] = cell.cell_contents
    return variables


def assigned_by(function: FunctionType) -> set[str]:
    """The global and enclosing variables that a function assigns to."""
    return _names(function, "STORE_GLOBAL", "STORE_DEREF")


def used_by(function: FunctionType) -> dict[str, Any]:
    """The variables that a function reads, and what it reads of the user's modules."""
    names = _names(function, "LOAD_GLOBAL", "LOAD_NAME")
    if names & {"globals", "eval"}:  # it may look up any name
        names = set(function.__globals__)
    names = (names & function.__globals__.keys()) - _BOOKKEEPING
    variables = {name: function.__globals__[name] for name in names}
    variables |= enclosed(function) | _imported_inside(function)

    wanted = _names(function, "LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")
    if _names(function, "LOAD_GLOBAL") & {"getattr", "vars"}:  # it may look up any attribute
        return variables
    return dict(item for name, value in variables.items() for item in _narrowed(name, value, wanted))


def _narrowed(
    name: str, value: Any, wanted: set[str], parents: tuple[ModuleType, ...] = ()
) -> Iterator[tuple[str, Any]]:
    """Of a user's module only the wanted attributes, so that an edit elsewhere in it outdates nothing."""
    members = []
    if isinstance(value, ModuleType) and is_users_module(value) and value not in parents:
        members = [(member, item) for member, item in attributes(value) if member in wanted]
    for member, item in members:
        yield from _narrowed(f"{name}.{member}", item, wanted, (*parents, value))
    if not members:
        yield name, value


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Those of a function, and of the functions and classes defined inside it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _names(function: FunctionType, *operations: str) -> set[str]:
    return {step.argval for step in _instructions(function.__code__) if step.opname in operations}


def _imported_inside(function: FunctionType) -> dict[str, ModuleType]:
    """The user's modules that a function imports only when it runs."""
    package = function.__globals__.get("__package__")
    members = sorted(_names(function, "IMPORT_FROM"))
    modules = {}
    for name in sorted(_names(function, "IMPORT_NAME")):
        for spelling in (name, f".{name}", f"..{name}"):  # the name does not say if it is relative
            with suppress(Exception):  # an import that fails is reported by the run
                full_name = resolve_name(spelling, package)
                if _is_users_package(full_name.partition(".")[0]):
                    modules[full_name] = import_module(full_name)
                    __import__(full_name, fromlist=members)  # those that are modules themselves
    return modules


def _is_users_package(name: str) -> bool:
    spec = find_spec(name)
    if spec is None:
        return False
    places = [spec.origin] if spec.origin else spec.submodule_search_locations or []
    return any(is_users_file(place) for place in places)
