"""Print pip constraints that hold every dependency at the lowest version in pyproject.toml."""

import sys
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
for requirement in project["dependencies"] + project["optional-dependencies"]["warc"]:
    if ">=" not in requirement.partition(";")[0]:
        sys.exit(f"{requirement} declares no lowest version")
    print(requirement.replace(">=", "==", 1))

# Scrapy 2.14.0 fails with later releases of Twisted, and does not declare it.
print("twisted<=25.5")
