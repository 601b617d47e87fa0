"""The store, in SQLite or PostgreSQL, which holds the state of every story, list and site."""
