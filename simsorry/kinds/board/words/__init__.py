"""The board games in words: moves, positions, cards, and the answers to questions about the rules."""
