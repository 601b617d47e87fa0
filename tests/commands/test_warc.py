import gzip
import random
import tracemalloc
import zlib
from io import BytesIO

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from benchmarks.warc_records import FETCHED, HTML, record, request, response
from scrapy_newsbody.commands.archives.warc import read_warc
from scrapy_newsbody.commands.pages import Note, Page, SkippedRecord
from scrapy_newsbody.commands.streams import DamageError, Stream, open_stream

URL = "https://news.example/story"
BODY = b"<p>The harbour inquiry opened on Monday.</p>"
# Two of these span several chunks of the file, even gzipped.
BODIES = {
    f"{URL}/{number}": b"<p>" + random.Random(number).randbytes(size).hex().encode()
    for number, size in enumerate([50, 30_000, 500, 20_000, 50])
}
RECORDS = [response(url, body) for url, body in BODIES.items()]
MEMBERS = [gzip.compress(one, mtime=0) for one in RECORDS]
LAYOUTS = {
    "plain": b"".join,
    "gzipped by record": lambda records: b"".join(map(gzip.compress, records)),
    "gzipped whole": lambda records: gzip.compress(b"".join(records)),
}
each_layout = pytest.mark.parametrize("pack", LAYOUTS.values(), ids=LAYOUTS)


def read(data, name="a.warc"):
    """Return the file's pages by URL, and its messages."""
    entries = list(read_warc(name, open_stream(BytesIO(data), name), lambda url: 100_000))
    pages = {one.response.url: one.response.body for one in entries if isinstance(one, Page)}
    return pages, [one.message for one in entries if isinstance(one, Note)]


def all_but(number):
    return {url: body for url, body in BODIES.items() if url != f"{URL}/{number}"}


@each_layout
def test_each_page_is_read(pack):
    assert read(pack(RECORDS)) == (BODIES, [])


def test_a_file_that_warcio_wrote():
    file = BytesIO()
    writer = WARCWriter(file)
    writer.write_record(writer.create_warcinfo_record("a.warc.gz", {"software": "warcio"}))
    headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], protocol="HTTP/1.1")
    page = writer.create_warc_record(
        URL, "response", BytesIO(BODY), len(BODY), http_headers=headers
    )
    writer.write_record(page)
    assert read(file.getvalue()) == ({URL: BODY}, [])


def test_other_records_are_skipped_by_kind():
    records = [
        request(URL),
        record("revisit", URL, b""),
        record("response", "dns:news.example", b"20240609"),
        response(URL, b"\x89PNG" * 50_000, "Content-Type: image/png"),
        response(URL, BODY, status="404 Not Found"),
        response(URL, b""),
        response(f"<{URL}>", BODY),
    ]
    *others, page = read_warc("a.warc", open_stream(BytesIO(b"".join(records))), lambda url: 100)
    kinds = ["request", "revisit", "not HTTP", "not HTML", "status 404", "empty"]
    assert others == [*map(SkippedRecord, kinds)]
    assert (page.source, page.response.url, page.fetched) == ("a.warc", URL, FETCHED)


def chunked(body):
    return b"5\r\n%b\r\n%x\r\n%b\r\n0\r\n\r\n" % (body[:5], len(body) - 5, body[5:])


@pytest.mark.parametrize(
    ("stored", "headers"),
    [
        (chunked(BODY), ["Transfer-Encoding: Chunked"]),
        (gzip.compress(BODY), ["content-encoding: GZIP"]),
        (zlib.compress(BODY), ["Content-Encoding: deflate"]),
        (chunked(brotli.compress(BODY)), ["Transfer-Encoding: chunked", "Content-Encoding: br"]),
        (BODY, ["Transfer-Encoding: chunked", "Content-Encoding: gzip", "Content-Length: 7"]),
    ],
    ids=["chunked", "gzip", "deflate", "chunked brotli", "unpacked by the archiver"],
)
def test_a_body_is_unpacked(stored, headers):
    assert read(response(URL, stored, HTML, *headers)) == ({URL: BODY}, [])


def test_a_page_about_warc_files_is_one_page():
    body = b"<pre>\r\n\r\n" + RECORDS[0] + b"</pre>"
    assert read(response(URL, body)) == ({URL: body}, [])


LONG = b"<html>" + BODIES[f"{URL}/3"]
HALF = len(LONG) // 2
BLOCK = f"HTTP/1.1 200 OK\n{HTML}\n\n".encode()
CHUNKED = "Transfer-Encoding: chunked"


def packed_as(coding, body):
    return response(URL, body, HTML, f"Content-Encoding: {coding}")


def ranged(body, span):
    return response(URL, body, HTML, f"Content-Range: bytes {span}", status="206 Partial Content")


CUTS = {
    "truncated": record("response", URL, BLOCK + LONG[:HALF], "WARC-Truncated: length"),
    "truncated resource": record("resource", URL, LONG[:HALF], HTML, "warc-truncated: time"),
    "segment": record("response", URL, BLOCK + LONG[:HALF], "WARC-Segment-Number: 1"),
    "length": response(URL, LONG[:HALF], HTML, f"Content-Length: {len(LONG)}"),
    "original length": response(
        URL, LONG[:HALF], HTML, f"X-Archive-Orig-Content-Length: {len(LONG)}"
    ),
    "range with status 200": response(
        URL, LONG[:HALF], HTML, f"Content-Range: bytes 0-{HALF - 1}/{len(LONG)}"
    ),
    "within a chunk": response(URL, chunked(LONG)[:HALF], HTML, CHUNKED),
    "between chunks": response(URL, chunked(LONG[:HALF])[:-5], HTML, CHUNKED),
    "wrong chunk": response(URL, chunked(LONG).replace(b"5", b"4", 1), HTML, CHUNKED),
    "gzip": packed_as("gzip", gzip.compress(LONG)[:9000]),
    "deflate": packed_as("deflate", zlib.compress(LONG)[:9000]),
    "bare deflate": packed_as("deflate", zlib.compress(LONG)[2:9000]),
    "brotli": packed_as("br", brotli.compress(LONG, quality=1)[:9000]),
    "inner packing": packed_as("gzip, br", brotli.compress(gzip.compress(LONG)[:9000])),
    "first range": ranged(LONG[:HALF], f"0-{HALF - 1}/{len(LONG)}"),
    "range of an unknown length": ranged(LONG[:HALF], f"0-{HALF - 1}/*"),
    "last range": ranged(BODY + b"</html>", "900-950/951"),
}


def entries_in(data):
    return list(read_warc("a.warc", open_stream(BytesIO(data)), lambda url: 10**6))


@pytest.mark.parametrize("stored", CUTS.values(), ids=CUTS)
def test_a_cut_page_is_marked(stored):
    cut, whole = entries_in(stored + RECORDS[0])
    assert cut.incomplete.startswith("the archive holds only")
    assert whole.incomplete is None


def test_a_length_that_ends_at_a_blank_line_of_the_page():
    stored = record("response", URL, BLOCK + BODY + b"\r\n\r\n" + BODY)
    length = len(BLOCK + BODY)
    stored = stored.replace(b"Length: %d" % (length + 4 + len(BODY)), b"Length: %d" % length)
    cut, _, whole = entries_in(stored + RECORDS[0])
    assert (bool(cut.incomplete), whole.incomplete) == (True, None)


def test_cut_zstd_data_is_reported():
    zstd = pytest.importorskip("backports.zstd", reason="backports.zstd is not installed")
    packed = zstd.compress(LONG * 9)
    [whole], [note] = (entries_in(packed_as("zstd", body)) for body in (packed, packed[:-9]))
    assert (whole.response.body, whole.incomplete) == (LONG * 9, None)
    assert note.message.endswith("its zstd data is damaged")


WHOLE = {
    "the whole range": ranged(LONG, f"0-{len(LONG) - 1}/{len(LONG)}"),
    "a true length": response(URL, LONG, HTML, f"Content-Length: {len(LONG)}"),
    "an unreadable length": response(URL, LONG, HTML, "Content-Length: many"),
    "a stale length": response(URL, LONG + b"</html>\n", HTML, "Content-Length: 99999"),
    "no checksum": packed_as("gzip", gzip.compress(LONG + b"</HTML>")[:-8]),
    "junk after gzip": packed_as("gzip", gzip.compress(LONG) + b"\r\n"),
    "bare deflate": packed_as("deflate", zlib.compress(LONG)[2:-4]),
    "brotli": packed_as("br", brotli.compress(LONG, quality=1)),
    "gzip in transfer": response(
        URL, chunked(gzip.compress(LONG)), HTML, "Transfer-Encoding: gzip, chunked"
    ),
    "a resource": record("resource", URL, LONG, HTML),
    "after interim responses": record(
        "response",
        URL,
        b"HTTP/1.1 100 Continue\r\n\r\nHTTP/2 103\r\nLink: </a.css>\r\n\r\n" + BLOCK + LONG,
    ),
}


@pytest.mark.parametrize("stored", WHOLE.values(), ids=WHOLE)
def test_a_whole_page_is_not_marked(stored):
    [page] = entries_in(stored)
    assert (page.response.body[: len(LONG)], page.incomplete) == (LONG, None)


def arc_records(extra=""):
    about = b"1 0 Example\nURL IP-address Archive-date Content-type Archive-length\n"
    blocks = {"filedesc://a.arc": about} | {url: BLOCK + body for url, body in BODIES.items()}
    return [
        f"{url} 192.0.2.1 20240609103000 text/html {extra}{len(block)}\n".encode() + block + b"\n"
        for url, block in blocks.items()
    ]


@each_layout
@pytest.mark.parametrize("extra", ["", "200 - - 0 a.arc "], ids=["version 1", "version 2"])
def test_an_arc_file(pack, extra):
    assert read(pack(arc_records(extra)), "standard input") == (BODIES, [])
    assert entries_in(pack(arc_records(extra)))[1].fetched == FETCHED


@pytest.mark.parametrize(
    ("old", "new"), [(b"html ", b"html 9"), (b" 2024", b" 24"), (b"<p>", b"<p>a longer page")]
)
def test_a_damaged_arc_record_costs_only_itself(old, new):
    records = arc_records()
    records[3] = records[3].replace(old, new, 1)
    pages, notes = read(b"".join(records), "a.arc")
    assert (pages, len(notes)) == (all_but(2), 1)


def test_a_checksum_that_fails_after_the_block_loses_the_record():
    chunks = [RECORDS[0][:-4], DamageError("its gzip data is damaged"), RECORDS[2]]
    note, page = read_warc("a.warc", Stream(iter(chunks)), lambda url: 100_000)
    assert note.message == f"record 1 ({URL}/0): its gzip data is damaged"
    assert page.response.url == f"{URL}/2"


def test_overstated_lengths_are_not_copied_again_and_again():
    class Counting(Stream):
        copied = 0

        def peek(self, size, offset=0):
            data = super().peek(size, offset)
            self.copied += len(data)
            return data

    content = with_length(RECORDS[1], b"3000000") * 100
    stream = Counting(iter([content]))
    assert len(list(read_warc("a.warc", stream, lambda url: 10**7))) == 100
    assert stream.copied < len(content)


def test_an_overstated_length_hides_no_record_before_damaged_gzip_data():
    first = gzip.compress(with_length(RECORDS[0], b"90000"))
    pages, notes = read(b"".join([first, *MEMBERS[1:], MEMBERS[0][:40]]))
    assert (pages, len(notes)) == (all_but(0), 2)


def with_length(one, length):
    return one.replace(b"Content-Length: ", b"Content-Length: %b\r\nWas: " % length)


DAMAGE = {
    "first line": lambda one: b"XXXX" + one[4:],
    "version": lambda one: one.replace(b"WARC/1.1", b"WARC/7.0"),
    "no length": lambda one: one.replace(b"Content-Length", b"Content-Lungth"),
    "bad length": lambda one: with_length(one, b"many"),
    "short length": lambda one: with_length(one, b"100"),
    "long length": lambda one: with_length(one, b"%d" % (len(one) + 300)),
    "huge length": lambda one: with_length(one, b"9" * 15),
    "cut header": lambda one: one[:45],
    "cut body": lambda one: one[:-40],
    "status": lambda one: one.replace(b"200 OK", b"two OK"),
    "no URL": lambda one: one.replace(b"WARC-Target-URI", b"WARC-Target-URL"),
    "packing": lambda one: response(URL, b"\x1f\x8b\x08junk" * 9, HTML, "Content-Encoding: gzip"),
    "unknown packing": lambda one: response(URL, MEMBERS[1][9:], HTML, "Content-Encoding: lz"),
}


@each_layout
@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_record_costs_only_itself(pack, damage):
    for number, one in enumerate(RECORDS):
        pages, notes = read(pack([*RECORDS[:number], damage(one), *RECORDS[number + 1 :]]))
        assert pages == all_but(number)
        assert [note.split()[1].rstrip(":") for note in notes] == [str(number + 1)]


@given(
    st.integers(0, len(MEMBERS) - 1), st.floats(0, 1), st.binary(max_size=40), st.integers(1, 40)
)
def test_damaged_gzip_data_costs_only_its_record(number, share, noise, lost):
    member = MEMBERS[number]
    start = 10 + int(share * (len(member) - 11))  # Damage to the first ten bytes may do no harm.
    damaged = member[:start] + bytes([member[start] ^ 1]) + noise + member[start + lost :]
    pages, notes = read(b"".join([*MEMBERS[:number], damaged, *MEMBERS[number + 1 :]]))
    assert all_but(number).items() <= pages.items() <= BODIES.items()
    assert notes


def test_a_file_whose_first_bytes_are_damaged():
    pages, notes = read(b"XX" + b"".join(MEMBERS)[2:], "a.warc.gz")
    assert (pages, len(notes)) == (all_but(0), 1)


@pytest.mark.parametrize("parts", [RECORDS, MEMBERS], ids=["plain", "gzipped"])
@given(number=st.integers(0, len(RECORDS) - 1), share=st.floats(0, 1))
def test_a_cut_file_gives_all_its_whole_pages(parts, number, share):
    cut = 1 + int(share * (len(parts[number]) - 20))
    pages, notes = read(b"".join(parts[:number]) + parts[number][:cut])
    assert (pages, len(notes)) == (dict(list(BODIES.items())[:number]), 1)


@given(st.lists(st.sampled_from([*RECORDS[0].splitlines(True), MEMBERS[0]]) | st.binary()))
def test_no_input_raises(pieces):
    pages, _ = read(b"".join([*pieces, b"\r\n\r\n", RECORDS[2]]))
    assert set(pages) <= set(BODIES)


def test_a_bomb_is_refused_in_flat_memory():
    spaces = b"<p>" + b" " * 100_000_000
    inner = response(URL, gzip.compress(spaces, 1), HTML, "Content-Encoding: gzip")
    data = gzip.compress(response(URL, spaces), 1) + gzip.compress(inner) + MEMBERS[0]
    tracemalloc.start()
    pages, notes = read(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert list(pages) == [f"{URL}/0"]
    assert ["larger than NEWSBODY_MAX_PAGE_SIZE" in note for note in notes] == [True, True]
    assert peak < len(spaces) / 4
