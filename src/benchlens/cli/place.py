"""Place algorithms on a saved calibration, by default that of the bundled BBOB field."""

import argparse
from collections.abc import Mapping

from benchlens.cli import options


def configure(parser: argparse.ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--calibration", metavar="FILE", help="a fit stored by 'benchlens irt --save'")
    which.add_argument(
        "--dimension", type=options.whole, metavar="D", help="which bundled calibration: 2, 5 or 10"
    )
    options.add_seed(parser)
    options.add_format(parser)
    options.add_sources(parser)


def execute(args: argparse.Namespace) -> None:
    from benchlens import irt
    from benchlens.datasets.bundled import CALIBRATION_TARGET

    if args.calibration:
        calibration = irt.load_fit(args.calibration)
        target = calibration.counts.target
        # The reader takes one target for a whole table, so it is told none if the functions have their own.
        data = options.read_sources(args, None if isinstance(target, Mapping) else target)
        placement = irt.place(calibration, data, rng=args.seed)
    else:
        data = options.read_sources(args, CALIBRATION_TARGET)
        placement = irt.place_on_bbob(data, dimension=args.dimension, rng=args.seed)
    options.say(f"Placed on {placement.calibration.counts}")
    table = placement.summary().join(irt.next_function(placement))
    options.print_table(table.reset_index(), args.format, data.notes)
