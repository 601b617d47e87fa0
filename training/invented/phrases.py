"""The fixed wording of invented pages. `phrases.toml` has the part that depends on the language."""

import tomllib
from pathlib import Path

BY_LANGUAGE: dict[str, dict[str, list[str]]] = tomllib.loads(
    Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
)
AGENCIES = ["AFP", "AP", "Reuters", "dpa", "EFE", "ANSA", "EPA", "Getty Images"]
# Signs that open a link to another story or a caption. They open subheadings too.
ARROWS = [">>", ">>>", ">", "»", "►", "▶", "→", "☞", "👉", "+"]
BULLETS = ["■", "◆", "●", "◇", "▲", "•", "※", "★"]
NUMBERINGS = [[""] * 5, [""] * 5, "1. 2. 3. 4. 5.".split(), "I. II. III. IV. V.".split()]
BADGES = ["Live", "LIVE", "Breaking", "Exclusive", "Video", "Update", "直播"]
CONSENT = "We and our partners store cookies on your device, and process data with your consent. "
DATES = [
    "{}/03/2022",
    "2021.11.{}",
    "2023-04-{} 10:{}",
    "{} May 2024 at 9:{} pm",
    "{}h",
    "{} days ago",
    "{} December 2022",
    "{}小时前",
]
TIMES = ["{}:{}", "{}:{}", "{}.{}", "{}h{}", "{}:{} GMT", "{}:{} pm", "12.05. {}:{}", "{}:{} Uhr"]
PRICES = ["${}.99", "{},00 €", "£{}", "From ${}", "¥{}", "{} kr"]
# Class names that describe a body's features or topic, but contain a word for boilerplate.
MISLEADING_NAMES = """comment no-comments has-share with-sidebar ad-free social-embed tag-media
    category-video author-staff subscriber-only widget related-on modal-free""".split()
