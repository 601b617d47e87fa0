"""The labelled corpus, which stands beside the checkout where there is one."""

import pytest

from tests.plugin.harness import ROOT

CORPUS = ROOT.parent / "shared" / "corpus"
needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="../shared/corpus is not there")
