"""Shells, and the state that they carry."""

import json

from scrapy_newsbody import extract
from tests.extraction.pages import OTHER, PROSE, TITLE, joined, paragraphs

URL = "https://quay.example/news/harbour-wall-to-be-rebuilt"
BODY = joined(*PROSE)
STORY = {"title": TITLE, "body": paragraphs()}
OTHER_STORY = {"title": "Buses to run later", "url": "/news/buses", "body": paragraphs(OTHER * 9)}


def script(text, attributes=""):
    return "<script {}>{}</script>".format(attributes, text.replace("</", "<\\/"))


def assigned(state, name="window.STATE"):
    return script(f"{name} = {json.dumps(state)};")


def linked(data):
    return script(json.dumps(data), 'type="application/ld+json"')


def shell(scripts, *, title=f"{TITLE} | Quay Times", shown=""):
    return f'<html><head><title>{title}</title></head><body><div id="app">{shown}</div>{scripts}'


def read(scripts, **parts):
    return extract(shell(scripts, **parts), URL)
