"""Run the scripts of a page that needs them, in a browser that has no network of its own.

Scrapy downloads the page and all that its scripts ask for. So the crawl's rules on robots.txt,
pace, addresses, proxies and private headers hold for those requests as for any other.
"""
