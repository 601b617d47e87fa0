"""Pages that were fetched earlier: WARC files and Scrapy's HTTP cache."""
