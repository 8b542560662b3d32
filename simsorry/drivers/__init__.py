"""Running the board rules over a batch: queues, tiles, choosing, and watching."""
