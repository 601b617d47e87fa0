import io
import tarfile
import zipfile

import pytest

from scrapy_newsbody.commands.inputs import InputError
from scrapy_newsbody.commands.reading import saved_response

PAGE = "<html><body><p>港口调查听证会周一开幕。</p></body></html>"


def packed(open_archive, add):
    file = io.BytesIO()
    with open_archive(file) as archive:
        add(archive)
    return file.getvalue()


def add_to_tar(archive):
    member = tarfile.TarInfo("a.html")
    member.size = len(PAGE.encode())
    archive.addfile(member, io.BytesIO(PAGE.encode()))


NO_PAGES = {
    "text": b"The harbour inquiry opened on Monday, with 1 < 2.",
    "pdf": b"%PDF-1.7\n1 0 obj\n<< /Type /Catalog >>",
    "json": f'{{"html": "{PAGE}"}}'.encode(),
    "csv": b'url,body\nhttps://a.example/,"<p>Text</p>"\n',
    "feed": b'<?xml version="1.0"?><rss><channel><title>News</title></channel></rss>',
    "sitemap": b"<urlset><url><loc>https://a.example/</loc></url></urlset>",
    "mhtml": f"From: <Saved by Blink>\r\nMIME-Version: 1.0\r\n\r\n{PAGE}".encode(),
    "tar": packed(lambda file: tarfile.TarFile(fileobj=file, mode="w"), add_to_tar),
    "zip": packed(lambda file: zipfile.ZipFile(file, "w"), lambda it: it.writestr("a.html", PAGE)),
}


@pytest.mark.parametrize("content", NO_PAGES.values(), ids=NO_PAGES)
def test_a_file_that_is_no_page_is_refused(content):
    with pytest.raises(InputError, match="not an HTML page"):
        saved_response(content, "", None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "start", ["", "\r\n ", '<?xml version="1.0"?>', "<!-- saved -->", "Warning: line 3<br>\n"]
)
def test_a_page_may_start_in_many_ways(start, encoding):
    assert PAGE in saved_response((start + PAGE).encode(encoding), "", None).text
