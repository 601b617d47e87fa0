"""The model files that tests use."""

from pathlib import Path

from scrapy_newsbody.refiners.learned.model import MODEL_PATH as SHIPPED_MODEL

VERSION_1_MODEL = Path(__file__).with_name("version-1.npz")
"""A model file as release 0.2.0 wrote it. It is never trained again."""

VERSION_2_MODEL = Path(__file__).with_name("version-2.npz")
"""A model file as release 0.3.0 wrote it. It is never trained again."""

FIXED_MODEL = Path(__file__).with_name("version-3.npz")
"""Scores the blocks in tests of rules and plumbing, so that training cannot change their results.

It is the network of `VERSION_1_MODEL` in the current format, with a weight of zero for all wording.
In the process of pytest it is the default model. A crawl or a command in a subprocess needs the
setting ``NEWSBODY_MODEL``.
"""

__all__ = ["FIXED_MODEL", "SHIPPED_MODEL", "VERSION_1_MODEL", "VERSION_2_MODEL"]
