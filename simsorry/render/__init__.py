"""Results in words, as JSON, tables, plots, board pictures and reports."""
