"""The Scrapy components, and what they share during a crawl."""
