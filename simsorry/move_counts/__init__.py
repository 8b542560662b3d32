"""The work of `count`, which finds how often a condition on the table of moves holds. DuckDB loads only on use."""
