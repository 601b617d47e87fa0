import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from scrapy_newsbody.refiners.learned import model
from tests.models import FIXED_MODEL, SHIPPED_MODEL

# Only the tests that use the fixture `trained_model` depend on the latest training run.
model.MODEL_PATH = FIXED_MODEL

# Scrapy's cookie middleware would try to download the list of public suffixes.
os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--model", type=Path, help="test this model file in place of the shipped one")


@pytest.fixture(scope="session")
def trained_model(request):
    return request.config.getoption("--model") or SHIPPED_MODEL
