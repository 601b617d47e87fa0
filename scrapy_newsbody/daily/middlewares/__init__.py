"""The Scrapy components that keep the spider on its sites, and make it a good guest there."""
