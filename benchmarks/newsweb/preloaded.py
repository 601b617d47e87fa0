"""The imports and the model that every forked crawl shares. Nothing here installs a reactor."""

import gc
import warnings
from contextlib import suppress
from importlib import import_module
from pkgutil import walk_packages

import scrapy

import scrapy_newsbody
from benchmarks.newsweb.messages import Request
from benchmarks.newsweb.site import Site

SCRAPY_PARTS = """cmdline commands core downloadermiddlewares extensions pipelines pqueues
    spidermiddlewares squeues""".split()
LIBRARIES = """psycopg sqlalchemy.dialects.postgresql sqlalchemy.dialects.sqlite
    time_machine""".split()

names = [
    module.name
    for package in (scrapy, scrapy_newsbody)
    for module in walk_packages(package.__path__, f"{package.__name__}.")
    if package is scrapy_newsbody or module.name.split(".")[1] in SCRAPY_PARTS
]
for name in names + LIBRARIES:
    # Some modules need an extra that may be missing, and some are deprecated.
    with suppress(ImportError), warnings.catch_warnings(action="ignore"):
        import_module(name)

# The first extraction loads the model.
site = Site()
story = site.stories[0]
scrapy_newsbody.extract(site.respond(Request(site.host, story.path)).content, url=site.url(story))

# The garbage collector of a fork would otherwise read, and so copy, all of these objects.
gc.freeze()
