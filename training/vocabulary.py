"""Choose the words that the network has embeddings for."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from scrapy_newsbody.page.characters import Characters
from training.cues import NAME_CUES, WORD_CUES
from training.examples import Example

# A word that few sites use would only teach the network to recognise those sites.
FEWEST_NAME_SITES = 10
FEWEST_WORD_SITES = 12
MOST_WORDS = 4000

Hashes = NDArray[np.uint32]


def name_vocabulary(examples: Sequence[Example]) -> tuple[Hashes, NDArray[np.intp]]:
    seen = ((example.site, example.features.name_words) for example in examples)
    return _choose(seen, FEWEST_NAME_SITES, NAME_CUES)


def word_vocabulary(examples: Sequence[Example]) -> tuple[Hashes, NDArray[np.intp]]:
    seen = ((example.site, _boilerplate_words(example)) for example in examples)
    return _choose(seen, FEWEST_WORD_SITES, WORD_CUES)


def _boilerplate_words(example: Example) -> Hashes:
    """Return the words outside the body. Those inside depend on the story's topic."""
    page = example.features
    inside = np.zeros(len(page.words), bool)
    for block in (example.targets > 0.5).nonzero()[0]:
        inside[page.word_starts[block] : page.word_stops[block]] = True
    return page.words[~inside]


def _choose(
    seen: Iterable[tuple[str, Hashes]], fewest_sites: int, cues: Mapping[str, str]
) -> tuple[Hashes, NDArray[np.intp]]:
    """Return the chosen hashes, and for each row of the embeddings its entry in *cues*, from 1."""
    by_site = defaultdict(list)
    for site, hashes in seen:
        by_site[site].append(hashes)
    once_a_site = [np.unique(np.concatenate(pages)) for pages in by_site.values()]
    hashes, sites = np.unique(np.concatenate(once_a_site), return_counts=True)
    common = (-sites).argsort(kind="stable")[:MOST_WORDS]
    entries = dict.fromkeys(hashes[common[sites[common] >= fewest_sites]].tolist(), 0)
    for entry, listed in enumerate(cues.values(), 1):
        words = Characters(listed.split()).words()
        entries.update(dict.fromkeys(words.hashes[words.bounds[:-1]].tolist(), entry))
    return np.array(list(entries), np.uint32), np.array([0, *entries.values()])
