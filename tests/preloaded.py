"""The imports that every forked crawl shares. None of them installs a reactor."""

from contextlib import suppress
from importlib import import_module
from pkgutil import walk_packages

import scrapy

import scrapy_newsbody

SCRAPY_PARTS = "cmdline commands core downloadermiddlewares extensions spidermiddlewares".split()

for package in scrapy, scrapy_newsbody:
    for module in walk_packages(package.__path__, f"{package.__name__}."):
        if package is scrapy_newsbody or module.name.split(".")[1] in SCRAPY_PARTS:
            with suppress(ImportError):  # Some need an extra that may be missing.
                import_module(module.name)
