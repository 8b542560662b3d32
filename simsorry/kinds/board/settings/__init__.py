"""The rules of a board game as data: the board, the cards and the house rules, and how they are read and checked."""
