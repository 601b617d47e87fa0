"""The commands that the package adds to ``scrapy``."""
