"""The pieces that results are told in: numbers, caveats, cells, blocks of a page, and the JSON of figures."""
