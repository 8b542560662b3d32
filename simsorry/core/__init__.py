"""What every kind of game is built from: the interface that it meets, its rules as data, seats, players and luck."""
