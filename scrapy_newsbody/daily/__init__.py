"""Each story once: the store of earlier runs, and the copies of a story."""
