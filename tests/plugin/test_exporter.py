import codecs
import csv
import io

import pytest

from scrapy_newsbody.plugin.exporter import CsvExporter
from tests.plugin import pages
from tests.plugin.harness import PIPELINE


def export(file, *items, **options):
    exporter = CsvExporter(file, **options)
    exporter.start_exporting()
    for item in items:
        exporter.export_item(item)
    exporter.finish_exporting()


def rows(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+49", "- item", "@ann", "\t1", "\r1", " \n=A1", "＝A1"])
def test_a_formula_stays_text(text):
    export(file := io.BytesIO(), {"text": text, "list": [text, "b"], "bytes": text.encode()})
    assert rows(file.getvalue())[1] == [f"'{text}", f"'{text},b", f"'{text}"]


def test_other_cells_are_unchanged():
    export(file := io.BytesIO(), {"number": -1, "text": "1 = 1", "empty": ""})
    assert rows(file.getvalue())[1] == ["-1", "1 = 1", ""]


def test_another_encoding_gets_no_bom():
    export(file := io.BytesIO(), {"港": "口"}, encoding="gb18030")
    assert file.getvalue() == "港\r\n口\r\n".encode("gb18030")


def test_appending_repeats_neither_the_bom_nor_the_same_header(tmp_path):
    path = tmp_path / "items.csv"
    for item in {"a": "港"}, {"a": "口"}, {"b": "桥"}:
        with path.open("ab") as file:
            export(file, item, encoding="UTF8")
    assert path.read_bytes() == codecs.BOM_UTF8 + "a\r\n港\r\n口\r\nb\r\n桥\r\n".encode()


@pytest.mark.parametrize("fields", [None, ["c", "b", "a"]])
def test_appended_rows_follow_the_header_of_the_file(fields, tmp_path, caplog):
    (path := tmp_path / "items.csv").write_bytes(b"a,gone,b\r\n1,2,3\r\n")
    with path.open("ab") as file:
        export(file, {"b": 5, "c": 6}, {"c": 9, "b": 8, "a": 7}, fields_to_export=fields)
    assert rows(path.read_bytes())[2:] == [["", "", "5"], ["7", "", "8"]]
    [warning] = caplog.messages
    assert "has no column for c." in warning


def test_renamed_fields_follow_the_header_too(tmp_path):
    (path := tmp_path / "items.csv").write_bytes(b"Text;Link\r\n")
    with path.open("ab") as file:
        names = {"url": "Link", "body": "Text"}
        export(file, {"url": "u", "body": "b"}, fields_to_export=names, delimiter=";")
    assert path.read_bytes() == b"Text;Link\r\nb;u\r\n"


def test_only_the_csv_feed_of_a_crawl_changes(server, start):
    line = f"={pages.FLASH}"
    settings = {
        "FEEDS": {f"items.{name}": {"format": name} for name in ("jl", "csv")},
        "FEED_EXPORTERS": {"csv": "scrapy_newsbody.plugin.exporter.CsvExporter"},
    }
    crawl = start({"a": server.add("/a", pages.page([line]))}, PIPELINE | settings).finish()
    assert crawl.named["a"]["body"] == line
    assert crawl.read("items.csv").startswith(f"\ufeffname,body,body_xpath\na,'{line},")
