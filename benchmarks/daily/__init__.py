"""The daily crawl: three days of many sites, a store of a million stories, and link following."""
