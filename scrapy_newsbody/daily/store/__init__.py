"""The store: an SQLite file that holds the state of every story, list and site."""
