"""This package presents results: as sentences, tables, JSON, plots, pictures of the board and reports."""
