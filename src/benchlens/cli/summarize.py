"""Show what was read; with a target, count successes and give the expected running time (ERT)."""

import argparse

from benchlens.cli import options

_VALUES = ["best", "median", "worst", "mean", "sd", "mean_low", "mean_high"]


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_success(parser)
    options.add_format(parser)
    options.add_sources(parser)


def execute(args: argparse.Namespace) -> None:
    from benchlens import Counts, Runs, measures
    from benchlens.core.notes import warn
    from benchlens.report.wording import number

    data = options.read_results(args, args.target)
    table = measures.summarize(data, args.target, budget=args.budget)
    if args.target is not None:
        if isinstance(data, Runs):
            warn(measures.unequal_budgets(data, args.target, args.budget))
    elif args.format == "table" and not isinstance(data, Counts):
        print(measures.describe(data), end="\n\n")
    else:  # programs read this output, so the description goes beside it
        options.say(measures.describe(data))
    if args.format == "table":  # values span decades, so fixed decimals would show the small ones as 0
        for name in table.columns.intersection(_VALUES):
            table[name] = table[name].map(number)
    options.print_table(table, args.format, data.notes)
