"""What a crawl keeps about each site."""
