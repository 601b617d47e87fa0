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

# Names are resolved in these threads, and a list of sites has many.
REACTOR_THREADPOOL_MAXSIZE = 20

FEED_EXPORT_ENCODING = "utf-8"
LOG_LEVEL = "INFO"
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
