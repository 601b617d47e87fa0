"""Set a labelled article's text in an invented page.

The corpus is short of some layouts that extractors fail on: bodies split by adverts, live
blogs, code, long comment threads, a further story and section fronts. The rest of an invented
page is written with the article's own sentences, so that the network must learn from structure.
"""
