"""The steps of :func:`benchlens.io.read_scenario`: opening, roles, rows, then features and performance."""
