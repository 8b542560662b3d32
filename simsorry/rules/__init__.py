"""Rules as data: the board, the cards, the settings and the editions."""
