import json
from pathlib import Path

import pytest

from scrapy_newsbody import Options, extract
from scrapy_newsbody.metadata import language
from scrapy_newsbody.metadata.langtags import country_of, read_tag
from scrapy_newsbody.metadata.language import Language
from tests.metadata.pages import CHINESE, ENGLISH, article, meta, news, page

JAPANESE = "<p>市議会は、防波堤の修理には予定より時間がかかると説明しました。</p>"
KOREAN = "<p>시의회는 방파제 보수 공사가 예정보다 오래 걸릴 것이라고 밝혔다.</p>"
THAI = "<p>สภาเมืองกล่าวว่าการซ่อมกำแพงกันคลื่นจะใช้เวลานานกว่าที่วางแผนไว้</p>"
RUSSIAN = "<p>Городской совет сообщил, что ремонт дамбы займёт больше времени.</p>"


TEXTS = {
    "en": ENGLISH,
    "zh": CHINESE,
    "ja": JAPANESE,
    "ko": KOREAN,
    "th": THAI,
    "ru": RUSSIAN,
    "uk": "<p>Міська рада повідомила, що ремонт дамби триватиме довше, ніж планувалося.</p>",
    "de": "<p>Die Reparatur der Ufermauer dauert länger als geplant, teilte der Stadtrat mit.</p>",
    "fi": "<p>Kaupunginvaltuuston mukaan rantamuurin korjaus kestää suunniteltua pidempään.</p>",
    "sw": "<p>Baraza la jiji limesema ukarabati wa ukuta wa bahari utachukua muda mrefu zaidi.</p>",
    "ar": "<p>قال مجلس المدينة إن إصلاح الجدار البحري سيستغرق وقتا أطول مما كان مخططا له.</p>",
    "fa": "<p>شورای شهر گفت که تعمیر دیوار ساحلی بیش از آنچه برنامه ریزی شده بود طول می کشد.</p>",
    "he": "<p>מועצת העיר מסרה כי תיקון שובר הגלים יימשך זמן רב מהמתוכנן.</p>",
    "hi": "<p>नगर परिषद ने कहा कि समुद्री दीवार की मरम्मत में योजना से अधिक समय लगेगा।</p>",
}
CROATIAN_OR_BOSNIAN = "<p>Gradsko vijeće je reklo da će radovi na zidu trajati do proljeća.</p>"
YIDDISH = "<p>דער שטאָטראַט האָט געזאָגט אַז די אַרבעט וועט דויערן לענגער ווי מע האָט געמיינט.</p>"

FOLDER = Path(__file__).parents[1] / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("declared", ["", "en", "zh-CN", "us"])
@pytest.mark.parametrize("code", TEXTS)
def test_the_text_decides(code, declared):
    assert article(text=TEXTS[code], lang=declared).language == code


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if "language" in case])
def test_case(name):
    content = (FOLDER / f"{name}.html").read_bytes()
    assert extract(content, CASES[name]["url"]).language == CASES[name]["language"]


@pytest.mark.parametrize(
    ("parts", "code"),
    [
        ({"lang": "HR-hr"}, "hr"),
        ({"lang": "bs"}, "bs"),
        ({"head": '<meta http-equiv="Content-Language" content="bs, en">'}, "bs"),
        ({"head": meta("og:locale", "bs_BA"), "lang": "{{ lang }}"}, "bs"),
        ({"head": news(inLanguage="bos"), "lang": "und"}, "bs"),
    ],
)
def test_a_declaration_settles_a_close_call(parts, code):
    assert article(text=CROATIAN_OR_BOSNIAN, **parts).language == code


def test_a_language_that_the_model_lacks_is_believed():
    assert article(text=YIDDISH, lang="yi").language == "yi"


def test_a_long_quotation_or_code_does_not_decide():
    code = f"<pre>{'for item in the list: print(item)' * 60}</pre>"
    german = """<p>Die Anwohner der Unterstadt warten nun schon seit zwei Wintern darauf.</p>
        <p>Über jede Änderung will das Rathaus rechtzeitig vor dem Frühjahr informieren.</p>
        <p>Wie teuer das Vorhaben am Ende wird, konnte am Montag noch niemand sagen.</p>
        <p>Auch die Fischer fürchten, dass sie ihre Liegeplätze für Monate verlieren.</p>"""
    markup = f"<main>{ENGLISH}{TEXTS['de']}{german}{code}</main>"
    assert extract(markup, options=Options(content_selector="main")).language == "de"
    assert article(text=CHINESE.replace("p>", "pre>")).language == "zh"


@pytest.mark.parametrize("text", ["", "12 345", "Hallo"])
def test_too_little_text_leaves_the_declaration_or_nothing(text):
    assert extract(f"<p>{text}</p>").language is None
    assert extract(f'<html lang="de"><p>{text}</p>').language == "de"


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        ("EN-uk", ("en", "GB")),
        ("en-150", ("en", "150")),
        ("zh-Hant-TW", ("zh", "TW")),
        ("zh-cmn-Hans", ("zh", None)),
        ("sr_Latn", ("sr", None)),
        ("ger", ("de", None)),
        ("rus", ("ru", None)),
        ("cmn-Hans", ("zh", None)),
        ("nob", ("no", None)),
        ("tgl", ("tl", None)),
        ("jp", ("ja", None)),
        ("utf-8", None),
        ("english", None),
    ],
)
def test_tags(text, tag):
    assert read_tag(text) == tag


def test_some_domains_name_no_country():
    hosts = ["a.com.tr", "a.co.uk", "a.io", "a.tv", "a.com", "10.0.0.12"]
    assert list(map(country_of, hosts)) == ["TR", "GB", None, None, None, None]


@pytest.mark.parametrize(
    ("code", "declared", "presumed"),
    [("en", None, "en"), ("zh", "en", "zh"), ("de", "de", "de"), ("fi", "en", None)],
)
def test_presuming_needs_no_model(monkeypatch, code, declared, presumed):
    monkeypatch.delattr(language, "detect")
    assert Language(declared, None, TEXTS[code] * 3).presumed == presumed


def test_the_detected_language_is_the_last_candidate():
    assert list(Language("en", None, TEXTS["fi"] * 3).candidates())[-1] == "fi"


@pytest.mark.parametrize(
    ("line", "code"), [("9 June 2024", "en"), ("9. Juni 2024", "de"), ("9 июня 2024", "ru")]
)
def test_usual_dates_need_no_model(monkeypatch, line, code):
    monkeypatch.delattr(language, "detect")
    found = article(line, text=TEXTS[code])
    assert found.published == "2024-06-09"


def test_a_rarer_month_name_is_read_in_the_detected_language():
    assert article("9. kesäkuuta 2024", text=TEXTS["fi"], lang="en").published == "2024-06-09"


def test_the_option_overrides_the_text():
    assert extract(page(lang="en"), options=Options(language="pt-BR")).language == "pt"


EVIDENT = {
    "en": ENGLISH,
    "de": "<p>Der Stadtrat teilte mit, dass sich die Arbeit auf dem Damm nicht lohnt.</p>",
    "es": "<p>El ayuntamiento y los vecinos hablaron con las empresas por el muro del puerto.</p>",
    "ru": "<p>Совет сообщил, что это также займёт больше времени, как было уже после шторма.</p>",
    "ta": "<p>கடல் சுவர் பழுதுபார்க்கும் பணி தாமதமாகும் என்று நகர சபை தெரிவித்துள்ளது.</p>",
}


@pytest.mark.parametrize("code", EVIDENT)
def test_an_evident_language_needs_no_model(monkeypatch, code):
    monkeypatch.delattr(language, "detect")
    for declared in "", "en", code:
        assert article(text=EVIDENT[code], lang=declared).language == code


@pytest.mark.parametrize(
    ("code", "relative", "text"),
    [
        ("ca", "es", "El consell diu que els treballs del dic són més lents, però no amb pluja."),
        ("gl", "pt", "O concello dixo que unha obra máis no dique tamén custa moi cara xa hoxe."),
        ("uk", "ru", "Рада повідомила, що це також триватиме довше, ніж було вже після шторму."),
        ("bg", "ru", "Съветът съобщи, че ремонтът ще продължи, като това са само първите стъпки."),
        (
            "af",
            "nl",
            "Die raad sê dat die werk aan die muur nie voor die lente klaar sal wees nie.",
        ),
    ],
)
def test_a_language_is_not_taken_for_its_larger_relative(code, relative, text):
    for declared in "", relative:
        assert article(text=f"<p>{text}</p>", lang=declared).language == code
