"""What every kind of game shares: the interface that it meets, players, luck and a plug-in's view."""
