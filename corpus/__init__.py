"""The labelled pages: how to get them, read them and score against them."""
