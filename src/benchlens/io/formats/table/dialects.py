"""Tables that well-known tools write, in which some columns mean more than their names say."""

import re

import numpy as np
import pandas as pd

from benchlens.core.errors import InputError, listing
from benchlens.io import groups, words
from benchlens.io.formats import ioh_problems
from benchlens.io.formats.data_file import final_target
from benchlens.io.formats.table.context import Table
from benchlens.io.formats.table.direction import say_minimised

_INSPECTOR = {"algorithm_name", "function_name", "function_id", "evaluations", "raw_y"}
_NEVERGRAD = {"optimizer_name", "budget", "loss"}
_NEVERGRAD_FUNCTIONS = ("function_name", "name", "function_class")
_NEVERGRAD_SETTINGS = ("budget", "num_workers", "batch_mode")
_OPTUNA_VALUE = re.compile(r"values?(_.+)?")


def is_optuna(header: list[str]) -> bool:
    """Whether a header is that of Optuna's ``trials_dataframe``."""
    return {"number", "state"} <= set(header) and any(map(_OPTUNA_VALUE.fullmatch, header))


def before_roles(table: Table) -> None:
    """Give the roles that only the tool's habits tell. What the user named is left to them."""
    names = set(table.sheet.columns)
    if names >= _INSPECTOR:
        _inspector(table)
    elif names >= _NEVERGRAD:
        _offer(table, "algorithm", "optimizer_name")
        _offer(table, "value", "loss")
        table.harmless.add("error")
        for name in _NEVERGRAD_FUNCTIONS:
            if name in names and len(table.sheet.sample(name)) and (table.sheet.coded(name) != "").all():
                _offer(table, "function", name)
    elif is_optuna(table.sheet.columns):
        _optuna(table)
    elif {"funcId", "ID"} <= names and "algId" not in names:  # IOHanalyzer
        _offer(table, "algorithm", "ID")
    if {"funcId", "runtime", "run.1"} <= names:
        _offer(table, "evaluations", "runtime")


def after_roles(table: Table) -> None:
    """Complete the labels, once the roles are known."""
    if set(table.sheet.columns) >= _NEVERGRAD and "function" not in table.options.columns:
        _describe_nevergrad_functions(table)
    if table.is_study:
        _name_a_study(table)


def _offer(table: Table, role: str, column: str) -> None:
    named = table.options.columns
    if role not in table.roles and role not in named and column not in named.values():
        table.roles[role] = column


def _inspector(table: Table) -> None:
    """IOHinspector repeats a run's index record on each of its rows: ``evals`` is the run's length."""
    sheet = table.sheet
    for role, column in (("value", "raw_y"), ("evaluations", "evaluations"), ("run", "run_id")):
        if column in sheet.columns:
            _offer(table, role, column)
    if "evals" in sheet.columns:
        _offer(table, "length", "evals")
    table.harmless.update(["data_id", "best_y"])

    _offer(table, "algorithm", "algorithm_name")
    if table.roles.get("algorithm") == "algorithm_name" and "algorithm_info" in sheet.columns:
        _tell_configurations_apart(table)
    if "function" not in table.options.columns:
        _label_problems_as_logs_do(table)


def _tell_configurations_apart(table: Table) -> None:
    names = table.sheet.text("algorithm_name")
    infos = table.sheet.text("algorithm_info")
    is_shared = infos.groupby(names.to_numpy()).transform("nunique") > 1
    if is_shared.any():
        table.sheet.put("algorithm_name", names.mask(is_shared, names + " (" + infos + ")"))
        table.used.add("algorithm_info")


def _label_problems_as_logs_do(table: Table) -> None:
    sheet = table.sheet
    numbers = sheet.numbers("function_id").fillna(0)
    names = sheet.coded("function_name")
    suites = sheet.coded("suite") if "suite" in sheet.columns else pd.Series("", index=sheet.lines)
    ids = groups.group_ids(numbers, names, suites)
    problems = [
        ioh_problems.problem(int(numbers.iloc[row]), names.iloc[row], suites.iloc[row])
        for row in groups.first_rows(ids)
    ]
    sheet.put("function_name", pd.Series(pd.Categorical([problem.function for problem in problems])[ids]))
    sheet.put("suite", pd.Series(pd.Categorical([problem.suite for problem in problems])[ids]))
    table.roles |= {"function": "function_name", "suite": "suite"}
    table.used.add("function_id")

    are_maximised = [problem.suite == "pbo" for problem in problems]
    if table.options.maximize is None and any(are_maximised):
        sheet.put("maximize", pd.Series(np.array(are_maximised, dtype=int)[ids]))
    goals = [final_target(problem.suite, bool(table.options.maximize)) for problem in problems]
    sheet.put("final target", pd.Series(np.array(goals)[ids]))
    table.roles["final_target"] = "final target"


def _describe_nevergrad_functions(table: Table) -> None:
    """Nevergrad has a column for each property of a problem. Those that tell two apart join its name."""
    if "function" not in table.roles:
        return
    sheet = table.sheet
    known = [table.roles[role] for role in ("algorithm", "function", "dimension") if role in table.roles]
    cells = groups.group_ids(*(sheet.coded(name) for name in known))
    labels = sheet.text(table.roles["function"])
    for name in table.leftovers:
        if name in _NEVERGRAD_SETTINGS or name in table.harmless or words.is_outcome(name):
            continue
        levels = sheet.coded(name)
        if levels.nunique() < len(sheet) and groups.splits(cells, levels):
            cells = groups.group_ids(cells, levels)
            text = sheet.text(name)
            labels = labels.mask(text != "", labels + f" {name}=" + text)
            table.used.add(name)
    sheet.put(table.roles["function"], labels)


def _optuna(table: Table) -> None:
    """A study is one run, and each trial one evaluation. Only a complete trial has a value that counts."""
    sheet = table.sheet
    objectives = [name for name in sheet.columns if _OPTUNA_VALUE.fullmatch(name)]
    if len(objectives) > 1 and "value" not in table.options.columns:
        raise InputError(
            f"{sheet.name}: a multi-objective study ({listing(objectives)}); only one objective is read"
        )
    objective = table.options.columns.get("value", objectives[0])
    if objective not in sheet.columns:
        return
    sheet.numeric = [objective]
    is_complete = sheet.text("state").str.upper().str.endswith("COMPLETE")
    if not is_complete.any():
        raise InputError(f"{sheet.name}: no trial has the state COMPLETE, so the study has no value")
    sheet.put(objective, sheet.numbers(objective).where(is_complete))
    sheet.put("number", sheet.numbers("number") + 1)
    _offer(table, "value", objective)
    _offer(table, "evaluations", "number")
    table.used.add("state")
    table.harmless.update(name for name in sheet.columns if re.match(r"params_|\w+_attrs_", name))
    table.is_study = True
    if not is_complete.all():
        table.remark(
            "incomplete-trials", "trials that are not complete cost an evaluation, and have no value"
        )
    if table.options.maximize is None:
        say_minimised(table, "a study does not record its direction")


def _name_a_study(table: Table) -> None:
    """A study's table names neither the sampler nor the objective."""
    if not table.has("function"):
        table.stated["function"] = "problem"
    if not table.has("algorithm"):
        table.stated["algorithm"] = table.stem or "study"
        table.remark(
            "named-after-file",
            "the study is one run, of an algorithm named after its file; --set algorithm=NAME or --names "
            "gives another name (set= or names= in Python)",
        )
