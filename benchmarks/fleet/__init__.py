"""Benchmarks of a crawl of many sites: its schedule, its store and several machines."""
