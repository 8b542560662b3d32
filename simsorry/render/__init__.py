"""Private. Results as tables, plots, board pictures and reports."""
