"""Measures rules, positions and games: for `advise`, `evaluate`, `replay` and `design`, and for the findings."""
