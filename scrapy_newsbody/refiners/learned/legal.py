"""Count the words of disclaimers and copyright notices, wherever they stand in a block.

The network reads only a block's first and last words, and in Chinese those are few characters.
"""

from functools import cache

from scrapy_newsbody.page.arrays import Ints, range_totals
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.characters import Characters
from scrapy_newsbody.refiners.learned.vocabulary import Vocabulary

# Chinese, Japanese and Korean are read in pairs of characters. Model files depend on this list.
_WORDS = """disclaimer disclosure affiliate liability warranty copyright © ⓒ haftung gewähr
    vorbehalten réservés responsabilité reservados riservata zastrzeżone защищены محفوظة
    声明 聲明 免责 免責 版权 版權 转载 轉載 授权 授權 侵权 侵權 侵犯 仅供 僅供 仅代 僅代 本网 本網
    本站 本文 本平 立场 立場 观点 觀點 存储 上传 上傳 核实 核實 自行 不构 不構 删除 刪除 転載 無断
    무단 전재 재배"""


def count_legal_words(blocks: Blocks) -> Ints:
    is_legal = _vocabulary().rows(blocks.document.runs.words.hashes) > 0
    return range_totals(is_legal, *blocks.word_ranges)


@cache
def _vocabulary() -> Vocabulary:
    words = Characters(_WORDS.split()).words()
    return Vocabulary(words.hashes[words.bounds[:-1]])
