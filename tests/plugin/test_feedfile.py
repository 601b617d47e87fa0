import bz2
import codecs
import gzip
import lzma
import threading
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_newsbody.plugin.exporter import CsvExporter
from scrapy_newsbody.plugin.feedfile import SharedFeedFile

MODULES = {"Gzip": gzip, "Bz2": bz2, "LZMA": lzma}


def shared(path, feed_format="jsonl", plugin=None):
    plugins = [f"scrapy.extensions.postprocessing.{plugin}Plugin"] if plugin else []
    return SharedFeedFile(path, {"format": feed_format, "postprocessing": plugins})


def content(path, plugin):
    return MODULES[plugin].decompress(path.read_bytes()) if plugin else path.read_bytes()


@pytest.mark.parametrize("plugin", [None, *MODULES])
def test_two_runs_start_one_csv_file(plugin, tmp_path):
    path = tmp_path / "new" / "news"
    with shared(path, "csv", plugin) as one, shared(path, "csv", plugin) as other:
        first, second = CsvExporter(one), CsvExporter(other)
        first.export_item({"a": 1, "b": "x\ny"})
        second.export_item({"b": 4, "a": 3})
        first.export_item({"a": 5, "b": 6})
        first.finish_exporting()
        second.finish_exporting()
    assert content(path, plugin) == codecs.BOM_UTF8 + b'a,b\r\n1,"x\ny"\r\n3,4\r\n5,6\r\n'


def test_a_run_that_is_killed_meanwhile_spoils_no_later_line(tmp_path):
    with shared(path := tmp_path / "news") as file:
        file.write(b"1\n")
        with path.open("ab") as killed:
            killed.write(b"half")
        file.write(b"2\n")
    assert path.read_bytes() == b"1\nhalf\n2\n"


def test_a_line_that_a_live_run_is_writing_is_not_mended(tmp_path):
    with shared(path := tmp_path / "news") as live, shared(path) as other:
        thread = threading.Thread(target=other.write, args=[b"2\n"])
        with live.locked(), path.open("ab", buffering=0) as slow:
            slow.write(b"ha")
            thread.start()
            thread.join(0.1)
            slow.write(b"lf\n")
        thread.join()
    assert path.read_bytes() == b"half\n2\n"


@given(st.sampled_from(list(MODULES)), st.integers(1, 20), st.booleans())
def test_a_cut_member_is_moved_out_of_the_way(plugin, size, is_first):
    earlier = b"" if is_first else b"1\n"
    cut = MODULES[plugin].compress(b"the killed run's line\n")[:-size]
    with TemporaryDirectory() as folder:
        path = Path(folder, "news")
        path.write_bytes((earlier and MODULES[plugin].compress(earlier)) + cut)
        with shared(path, plugin=plugin) as file:
            file.write(b"2\n")
        assert content(path, plugin) == earlier + b"2\n"
        assert Path(folder, "news.damaged").read_bytes() == cut
