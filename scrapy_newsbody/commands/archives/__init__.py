"""Read pages that were fetched earlier, from WARC and ARC files and from Scrapy's HTTP cache."""
