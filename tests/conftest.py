from hypothesis import HealthCheck, settings

from scrapy_newsbody.refiners.learned import model
from tests.models import FIXED_MODEL

# Only the tests that ask for `tests.models.SHIPPED_MODEL` depend on the latest training run.
model.MODEL_PATH = FIXED_MODEL

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
