BOT_NAME = "newscrawler"
SPIDER_MODULES = ["newscrawler.spiders"]

# The whole set-up of scrapy-newsbody.
ITEM_PIPELINES = {"scrapy_newsbody.NewsBodyPipeline": 300}

# Add a URL or an address at which a site's owner can reach you.
USER_AGENT = "newscrawler (an example project of scrapy-newsbody)"
ROBOTSTXT_OBEY = True
CONCURRENT_REQUESTS_PER_DOMAIN = 1
DOWNLOAD_DELAY = 1
AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_START_DELAY = 1
COOKIES_ENABLED = False

# Nearest pages first: fresh stories are a click or two from the front, and archives never end.
DEPTH_LIMIT = 3
DEPTH_PRIORITY = 1

DOWNLOAD_TIMEOUT = 30
DOWNLOAD_MAXSIZE = 50 * 1024 * 1024  # the largest sitemap that the protocol allows

FEED_EXPORT_ENCODING = "utf-8"
LOG_LEVEL = "INFO"
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
