"""Plans, the workers that play them, and the folders that keep them."""
