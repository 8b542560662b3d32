"""The engine that runs the rules over a batch of games: it queues them, chooses their moves and watches them."""
