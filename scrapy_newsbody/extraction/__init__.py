"""The extractor: four pruning stages and a refinement. Nothing here imports Scrapy."""
