"""The daily tests' project, which waits for a server only as long as a test asks for."""

import os

from scrapy_newsbody.daily.store import database
from tests.daily.project import *  # noqa: F403

database.RESTART_SECONDS = int(os.environ.get("RESTART_SECONDS", database.RESTART_SECONDS))
