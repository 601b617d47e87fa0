"""Invented stories, in English and in Chinese."""

from dataclasses import dataclass
from datetime import datetime
from random import Random

NOUNS = """council harbour school bridge market ferry library orchard clinic union court museum
    railway budget festival factory airport stadium bakery reservoir tunnel theatre forest island
    hospital college""".split()
VERBS = """approved delayed reviewed rejected welcomed questioned funded inspected reopened
    defended""".split()
CHINESE_NOUNS = """港口 学校 大桥 市场 渡轮 图书馆 果园 诊所 法院 博物馆 铁路 工厂 机场 体育场 水库
    隧道 剧院 林场 医院 车站""".split()
CHINESE_VERBS = "批准 推迟 审议 否决 调整 资助 检查 重启 公布 完成".split()


@dataclass
class Story:
    number: int
    """It is in every link to the story."""
    path: str
    mark: str
    """A word that only this story's last paragraph has."""
    day: int
    """The day of the simulation on which it appears, or 0 for the archive."""
    published: datetime
    changed: datetime
    title: str
    paragraphs: list[str]
    versions: int = 1
    """How often it must come out: once, and once more for each edit."""
    is_wire: bool = False
    """Whether other sites have it too, so that all its items but one must be marked as copies."""


def headline(random: Random) -> str:
    subject, agent, topic = random.sample(NOUNS, 3)
    return f"{subject.title()} {random.choice(VERBS)} by {agent} in {topic} dispute"


def news_path(title: str, number: int) -> str:
    return f"/news/{title.lower().replace(' ', '-')}-{number}"


def english_story(random: Random, day: int, when: datetime) -> Story:
    def sentence() -> str:
        a, b, c, d, e = random.sample(NOUNS, 5)
        weekday = random.choice(("Monday", "Friday", "Sunday"))
        return (
            f"The {a} {random.choice(VERBS)} plans for the {b} on {weekday}, after the {c} said"
            f" that {random.randint(20, 900)} people had {random.choice(VERBS)} the {d} near"
            f" the old {e}."
        )

    mark = "".join(random.choices("bdgklmnprstv", k=10)).title()
    title, number = headline(random), random.randint(100_000, 999_999)
    subject, verb, _, agent, _, topic, _ = title.lower().split()
    texts = [f"The {agent} has {verb} the {subject} in a dispute over the {topic}. {sentence()}"]
    texts += [f"{sentence()} {sentence()}" for _ in range(3)]
    texts += [f"{sentence()} A hearing follows in {mark}."]
    return Story(number, news_path(title, number), mark, day, when, when, title, texts)


def short_chinese_story(random: Random, day: int, when: datetime) -> Story:
    def sentence() -> str:
        a, b, c = random.sample(CHINESE_NOUNS, 3)
        return (
            f"市{a}管理处近日{random.choice(CHINESE_VERBS)}了{b}改造方案，"
            f"预计{c}附近{random.randint(20, 900)}户居民将因此受益。"
        )

    mark = "".join(random.choices("青白云松石泉柳梅溪岭桐湾枫岩", k=6))
    place, topic = random.sample(CHINESE_NOUNS, 2)
    title = f"我市{random.choice(CHINESE_VERBS)}{place}与{topic}扩建计划"
    texts = [f"本报讯 记者昨日获悉，{title}。{sentence()}", sentence() + sentence()]
    texts += [f"{sentence()}听证会将在{mark}举行。"]
    number = random.randint(100_000, 999_999)
    return Story(number, f"/c/{number}.html", mark, day, when, when, title, texts)
