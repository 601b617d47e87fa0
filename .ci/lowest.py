"""Print pip constraints that hold every dependency at the lowest version in pyproject.toml."""

import re
import sys
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
extras = project["optional-dependencies"]
for requirement in project["dependencies"] + extras["warc"] + extras["postgres"]:
    if ">=" not in requirement.partition(";")[0]:
        sys.exit(f"{requirement} declares no lowest version")
    print(re.sub(r"\[\w+\]", "", requirement).replace(">=", "==", 1))  # A constraint has no extras.

# Scrapy 2.14.0 fails with later releases of Twisted, and does not declare it.
print("twisted<=25.5")
