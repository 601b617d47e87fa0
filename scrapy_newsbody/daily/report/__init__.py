"""The report of a daily crawl: what each site gave, and what went wrong."""
