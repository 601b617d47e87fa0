"""Find the Latin or scrambled text that stands, blurred, in the place of what a paywall hides."""

import re
from collections import Counter
from itertools import islice, pairwise, repeat
from math import log

import numpy as np

from scrapy_newsbody.page.arrays import Ints, Mask
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.tags import name_set

LEAST_LIKELIHOOD = -0.1
"""Of real paragraphs 0.5% score less than this, and of shuffled or shifted ones 95% do."""
LEAST_FILLER_SHARE = 0.4
"""A list of names or a Latin quotation may look like filler, but is a small part of its story."""
FEWEST_PAIRS = 60
FEWEST_SAMPLE_PAIRS = 150
SAMPLE_SIZE, SAMPLE_BLOCKS = 1200, 40
JUDGED_SIZE, JUDGED_BLOCKS = 300, 100
FEWEST_LATIN_WORDS, LEAST_LATIN_SHARE = 5, 0.5
MOST_LEVELS = 4

# Ideographs and syllables have too many pairs to learn from one page, so they are left out.
_WORD = re.compile(r"[^\W\d_\u0e00-\uffff]+")
# Generators of "lorem ipsum" draw on these words of Cicero's, in any order.
_LATIN = name_set(
    """ab accusamus accusantium ad adipisci adipiscing alias aliqua aliquam aliquid aliquip amet
    animi aperiam architecto asperiores aspernatur assumenda at atque aut aute autem beatae
    blanditiis commodi commodo consectetur consequat consequatur consequuntur consetetur corporis
    corrupti culpa cum cumque cupiditate debitis delectus deleniti deserunt diam dicta dignissimos
    distinctio dolor dolore dolorem doloremque dolores doloribus dolorum donec ducimus duis ea eaque
    earum eget eirmod eius eiusmod eligendi elit elitr enim eos erat esse est et etiam eu eum
    eveniet ex excepturi exercitation exercitationem expedita explicabo facere facilis fuga fugiat
    fugit harum hic id illo illum impedit incididunt incidunt invidunt inventore ipsa ipsam ipsum
    iste itaque iure iusto justo labore laboriosam laboris laborum laudantium lectus libero lorem
    magna magnam magni maiores mauris maxime minim minima minus modi molestiae molestias mollitia
    nam natus nec necessitatibus nemo neque nesciunt nihil nisi nobis non nonumy nostrud nostrum
    nulla nullam numquam nunc occaecati odio odit officia officiis omnis optio pariatur pellentesque
    perferendis perspiciatis placeat porro possimus praesentium provident quae quaerat quam quas
    quasi qui quia quibusdam quidem quis quisquam quo quod quos ratione recusandae reiciendis rem
    repellat repellendus reprehenderit repudiandae rerum risus sadipscing saepe sapiente sed sequi
    similique sint sit soluta sunt suscipit tellus tempor tempora tempore temporibus tenetur
    tincidunt totam turpis ullam ullamco unde ut vel velit veniam veritatis vero vestibulum vitae
    voluptas voluptate voluptatem voluptates voluptatibus voluptatum voluptua"""
)
_BLURRED = re.compile(r"(?<!backdrop-)(?<![a-z])blur(?!b|-(?:0|none|up))|obfusc|scrambl", re.I)


def ends_in_filler(blocks: Blocks, body: Ints) -> bool:
    """Return True if the *body* has filler that proves a paywall by itself.

    That is Latin, or scrambled text that is blurred too. Only one block is read on most pages.
    """
    if len(body) < 2:
        return False
    block = _typical_block(blocks, body[1:JUDGED_BLOCKS])
    is_suspect = _is_latin(_start(blocks, block)) or _is_blurred(blocks, block)
    return is_suspect and bool(_unreadable(blocks, body).any())


def find_filler(blocks: Blocks, body: Ints) -> Mask:
    """Mark the part of a paywalled *body* that is filler, or is blurred."""
    filler = _unreadable(blocks, body)
    later = body[1:JUDGED_BLOCKS].tolist()
    blurred = (n for n, block in enumerate(later) if _is_blurred(blocks, block))
    if not later or _is_blurred(blocks, int(body[0])):  # The class is then on the whole page.
        return filler
    filler[body[1 + next(blurred, len(body)) :]] = True
    return filler


def _unreadable(blocks: Blocks, body: Ints) -> Mask:
    """Mark a *body* from the block at which it stops spelling the page's language."""
    filler = np.zeros(len(blocks), bool)
    if len(body) < 2:
        return filler
    above = range(max(body[0] - SAMPLE_BLOCKS, 0), body[0] + 1)
    spelling = _Spelling(" ".join(map(blocks.text, above))[-SAMPLE_SIZE:])
    is_latin_page = _is_latin(_start(blocks, int(body[0])))

    def is_filler(block: int) -> bool:
        text = _start(blocks, block)
        return (_is_latin(text) and not is_latin_page) or spelling.rejects(text)

    later = body[1:JUDGED_BLOCKS]
    if is_filler(_typical_block(blocks, later)):
        found, sizes = np.array(list(map(is_filler, later.tolist()))), blocks.sizes[later]
        if sizes[found].sum() >= LEAST_FILLER_SHARE * sizes.sum():
            filler[body[1 + int(found.argmax()) :]] = True
    return filler


def _typical_block(blocks: Blocks, body: Ints) -> int:
    """Return the longest block in the second half of *body*, which is filler if any block is."""
    sizes = blocks.sizes[body]
    ends = sizes.cumsum()
    return int(body[(sizes * (2 * ends > ends[-1])).argmax()])


def _start(blocks: Blocks, block: int) -> str:
    return "".join(blocks.texts[blocks.starts[block] : blocks.stops[block]]).strip()[:JUDGED_SIZE]


def _is_latin(text: str) -> bool:
    words = text.lower().split()
    known = [word for word in map(str.strip, words, repeat(".,")) if word in _LATIN]
    return len(set(known)) >= FEWEST_LATIN_WORDS and len(known) >= LEAST_LATIN_SHARE * len(words)


def _is_blurred(blocks: Blocks, block: int) -> bool:
    return bool(_BLURRED.search(names_around(blocks, block, ("class", "style"), MOST_LEVELS)))


def names_around(blocks: Blocks, block: int, attributes: tuple[str, ...], levels: int) -> str:
    """Join the *attributes* of the element of a *block* and of the *levels* of elements above."""
    owner = blocks.document.elements[blocks.owners[block]]
    elements = owner, *islice(owner.iterancestors(), levels)
    return " ".join([element.get(name, "") for element in elements for name in attributes])


class _Spelling:
    """Counts which letter follows which in a sample of a language."""

    def __init__(self, sample: str) -> None:
        pairs = _pairs(sample.lower())
        self._pairs, self._letters = Counter(pairs), Counter(first for first, _ in pairs)
        self._total = len(pairs)

    def rejects(self, text: str) -> bool:
        """Return True if chance explains the order of the letters better than the sample does."""
        pairs = _pairs(text.lower())
        if len(pairs) < FEWEST_PAIRS or self._total < FEWEST_SAMPLE_PAIRS:
            return False
        return sum(log(self._ratio(*pair)) for pair in pairs) / len(pairs) < LEAST_LIKELIHOOD

    def _ratio(self, first: str, second: str) -> float:
        by_chance = (self._letters[first] + 1) * (self._letters[second] + 1) / self._total
        return (self._pairs[first, second] + 0.5) / (by_chance + 0.5)


def _pairs(text: str) -> list[tuple[str, str]]:
    return list(pairwise(" ".join(["", *_WORD.findall(text), ""])))
