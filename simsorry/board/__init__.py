"""The rules of the board games, each written once, for a tile of games at a time."""
