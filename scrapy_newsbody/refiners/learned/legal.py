"""Count the words of disclaimers and copyright notices, wherever they stand in a block.

The network reads only a block's first and last words, and in Chinese those are few characters.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from scrapy_newsbody.page.arrays import Ints
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.characters import Characters

# Chinese, Japanese and Korean are read in pairs of characters. Model files depend on this list.
_WORDS = """disclaimer disclosure affiliate liability warranty copyright © ⓒ haftung gewähr
    vorbehalten réservés responsabilité reservados riservata zastrzeżone защищены محفوظة
    声明 聲明 免责 免責 版权 版權 转载 轉載 授权 授權 侵权 侵權 侵犯 仅供 僅供 仅代 僅代 本网 本網
    本站 本文 本平 立场 立場 观点 觀點 存储 上传 上傳 核实 核實 自行 不构 不構 删除 刪除 転載 無断
    무단 전재 재배"""
_SLOTS = 510  # No two of the words have hashes with the same remainder.


def count_legal_words(blocks: Blocks) -> Ints:
    hashes, legal = blocks.document.runs.words.hashes, _hashes_by_remainder()
    places = (legal.take(hashes % _SLOTS) == hashes).nonzero()[0]
    starts, stops = blocks.word_ranges
    counts: Ints = places.searchsorted(stops) - places.searchsorted(starts)
    return counts


@cache
def _hashes_by_remainder() -> NDArray[np.uint32]:
    words = Characters(_WORDS.split()).words()
    hashes = words.hashes[words.bounds[:-1]]
    # An empty slot holds a number with another remainder, so that no word matches it.
    table = np.arange(1, _SLOTS + 1, dtype=np.uint32)
    table[hashes % _SLOTS] = hashes
    return table
