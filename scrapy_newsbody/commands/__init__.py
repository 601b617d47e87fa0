"""The ``scrapy newsbody`` command and its report."""
