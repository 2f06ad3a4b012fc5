"""What the notebooks show their results with. It works in JupyterLab and in the book, offline."""

import base64
import html

import matplotlib.pyplot as plt
import pandas as pd

from benchlens import plot
from benchlens.core.errors import require
from benchlens.report.figures import rendered
from benchlens.report.tables import decimals_of, number, words

__all__ = ["figure", "say", "setup", "show", "words"]

_SENTENCE = 60  # characters; a table with longer text wraps it
_PAGE = 25  # rows of a table


def setup() -> None:
    """Switch on the book's figure style, and tables that sort and search."""
    plt.style.use(plot.STYLE)
    require("itables", "book").init_notebook_mode(all_interactive=False, connected=False)


def say(text: str) -> None:
    """Show Markdown, so that a sentence can hold computed numbers."""
    display = require("IPython.display", "book")
    display.display(display.Markdown(text))


def show(table: pd.DataFrame | pd.Series, caption: str) -> None:
    """Show a table that sorts and searches, rounded to sensible digits."""
    table = pd.DataFrame(table).rename_axis(columns=None)
    if any(table.index.names) or not pd.api.types.is_integer_dtype(table.index):
        table = table.reset_index(names=[name or " " for name in table.index.names])
    for name, column in table.select_dtypes("floating").items():
        digits = decimals_of(column)
        if digits == 0 and (column.abs() < 1e9).all():
            table[name] = column.round().astype(int)
        elif digits is None:
            table[name] = [float(number(value).replace(",", "") or "nan") for value in column]
        else:
            table[name] = column.round(digits) + 0.0
    has_sentences = any(isinstance(cell, str) and len(cell) > _SENTENCE for cell in table.to_numpy().flat)
    paged = len(table) > _PAGE
    require("itables", "book").show(
        table.rename(columns=str),
        caption=html.escape(caption),
        showIndex=False,
        paging=paged,
        pageLength=12,
        order=[],
        maxBytes=0,
        display_logo_when_loading=False,
        classes="display compact" if has_sentences else "display compact nowrap",
        layout={
            "topStart": None,
            "topEnd": "search" if len(table) > 6 else None,
            "bottomStart": "info" if paged else None,
            "bottomEnd": "paging" if paged else None,
        },
    )


def figure(finding: str, details: str) -> None:
    """Show the current figure. ``finding`` is its alt text and leads its caption, before ``details``."""
    display, drawn = require("IPython.display", "book"), plt.gcf()
    width, image = round(100 * drawn.get_figwidth()), base64.b64encode(rendered(drawn, "png")).decode()
    finding, details = html.escape(finding), html.escape(details)
    display.display(
        display.HTML(
            '<figure class="result">'
            f'<img src="data:image/png;base64,{image}" alt="{finding}" width="{width}">'
            f"<figcaption><strong>{finding}</strong> {details}</figcaption></figure>"
        )
    )
