"""Every kind of game behind one interface: playing games and matches, and position text."""
