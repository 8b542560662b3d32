"""`count`: conditions on the table of moves, and how often they hold. DuckDB is loaded only when one is used."""
