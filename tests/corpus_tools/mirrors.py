"""Local stand-ins for the corpus's repositories."""

import gzip
import lzma
import os
import subprocess


def git(repository, *arguments, stdin=None):
    command = ["git", f"--git-dir={repository}", *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, check=True).stdout


def commit(repository, files):
    """Make *files* the whole of the next commit, and return its id."""
    is_new = not repository.exists()
    if is_new:
        repository.mkdir(parents=True)
        git(repository, "init", "--bare", "--initial-branch=main")
        git(repository, "config", "uploadpack.allowFilter", "true")
    stream = [b"commit refs/heads/main\ncommitter Test <test@example.com> 0 +0000\ndata 0\n"]
    stream.append(b"" if is_new else b"from refs/heads/main^0\ndeleteall\n")
    for path, content in files.items():
        stream.append(b"M 644 inline %s\ndata %d\n%s\n" % (path.encode(), len(content), content))
    git(repository, "fast-import", stdin=b"".join(stream))
    return git(repository, "rev-parse", "main").decode().strip()


def packed(path, pages):
    """Return the file at *path* that holds *pages*, given by URL."""
    if path.endswith(".warc.gz"):
        return b"".join(warc_record(url, page) for url, page in pages.items())
    [page] = pages.values()
    if path.endswith(".gz"):
        return gzip.compress(page, 1)
    return lzma.compress(page) if path.endswith(".xz") else page


def warc_record(url, page):
    # As in the real files, the headers tell of codings that the stored page no longer has.
    http = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nContent-Encoding: gzip\r\n\r\n" + page
    headers = f"WARC-Type: response\r\nWARC-Target-URI: {url}\r\nContent-Length: {len(http)}"
    return gzip.compress(f"WARC/1.0\r\n{headers}\r\n\r\n".encode() + http + b"\r\n\r\n")


def environment(rewrites):
    """Return an environment in which git takes each URL prefix for its replacement."""
    variables = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "no_proxy": "*"}
    variables["GIT_ALLOW_PROTOCOL"] = "file:http"  # not https, so never GitHub itself
    variables["GIT_CONFIG_COUNT"] = str(len(rewrites))
    for number, (prefix, replacement) in enumerate(rewrites.items()):
        variables[f"GIT_CONFIG_KEY_{number}"] = f"url.{replacement}.insteadOf"
        variables[f"GIT_CONFIG_VALUE_{number}"] = prefix
    return os.environ | variables
