import pytest

from tests.metadata.pages import CHINESE, ENGLISH, article, meta, news

JAPANESE = "<p>市議会は、防波堤の修理には予定より時間がかかると説明しました。</p>"
KOREAN = "<p>시의회는 방파제 보수 공사가 예정보다 오래 걸릴 것이라고 밝혔다.</p>"
THAI = "<p>สภาเมืองกล่าวว่าการซ่อมกำแพงกันคลื่นจะใช้เวลานานกว่าที่วางแผนไว้</p>"
RUSSIAN = "<p>Городской совет сообщил, что ремонт дамбы займёт больше времени.</p>"


@pytest.mark.parametrize(
    ("parts", "code"),
    [
        ({"lang": "EN-gb"}, "en"),
        ({"head": '<meta http-equiv="Content-Language" content="en, fr">'}, "en"),
        ({"head": meta("og:locale", "en_US"), "lang": "{{ lang }}"}, "en"),
        ({"head": news(inLanguage="en-US"), "lang": "und"}, "en"),
        ({"lang": "zh-Hant-TW", "text": CHINESE}, "zh"),
        ({"lang": "ru", "text": RUSSIAN}, "ru"),
        ({"lang": "en", "text": CHINESE}, "zh"),
        ({"text": JAPANESE}, "ja"),
        ({"text": KOREAN}, "ko"),
        ({"text": CHINESE.replace("p>", "pre>")}, "zh"),
        ({"text": THAI}, "th"),
        ({"lang": "en", "text": RUSSIAN}, None),
        ({"lang": "zh", "text": ENGLISH}, None),
        ({}, None),
    ],
)
def test_language(parts, code):
    assert article(**parts).language == code
