"""Runs of many games: their plans, the workers that play them, and the folders and journals that keep them."""
