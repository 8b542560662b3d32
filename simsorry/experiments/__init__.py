"""Experiments play many games for their statistics, either into a saved run or without keeping the games."""
