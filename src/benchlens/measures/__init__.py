"""Runs in, numbers out. Each measure names its target and its budget."""

from benchlens.measures import targets
from benchlens.measures.anytime import area_under_ecdf, ecdf
from benchlens.measures.budgets import common_budget, unequal_budgets
from benchlens.measures.description import describe
from benchlens.measures.portfolio import held_out_gain, single_best, virtual_best
from benchlens.measures.scores import score
from benchlens.measures.successes import as_counts as as_counts
from benchlens.measures.successes import count_successes, summarize
from benchlens.measures.suites import bbob_part
from benchlens.measures.targets import final_target, median_targets, quantile_ladders

#: COCO's 51 precision targets, five a decade from 1e2 down to 1e-8.
#:
#: :meta hide-value:
BBOB_TARGETS = targets.BBOB_TARGETS

__all__ = [
    "BBOB_TARGETS",
    "area_under_ecdf",
    "bbob_part",
    "common_budget",
    "count_successes",
    "describe",
    "ecdf",
    "final_target",
    "held_out_gain",
    "median_targets",
    "quantile_ladders",
    "score",
    "single_best",
    "summarize",
    "unequal_budgets",
    "virtual_best",
]
