"""The project's own results, which ship with the package, and other people's, which are fetched."""

from benchlens.core.bbob import BBOB_GROUPS, BBOB_NAMES
from benchlens.datasets.bundled import (
    bbob_runs,
    calibration_path,
    landscape_design,
    landscapes,
    mixtures,
    mnist_errors,
    portfolio,
    portfolio_runs,
)
from benchlens.datasets.field import field_optimizers, field_runs, holdout_runs, holdout_table
from benchlens.datasets.remote import fetch, published, sources

__all__ = [
    "BBOB_GROUPS",
    "BBOB_NAMES",
    "bbob_runs",
    "calibration_path",
    "fetch",
    "field_optimizers",
    "field_runs",
    "holdout_runs",
    "holdout_table",
    "landscape_design",
    "landscapes",
    "mixtures",
    "mnist_errors",
    "portfolio",
    "portfolio_runs",
    "published",
    "sources",
]
