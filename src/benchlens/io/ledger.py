"""What the tables that have been read say about their cells, so that two files are not pooled blindly."""


class Ledger:
    """Shared by all the sources of one call."""
