import gzip
import hashlib
import json

import pytest


@pytest.fixture
def write_set():
    def write(folder, labelled_pages):
        folder.mkdir(parents=True)
        with gzip.open(folder / "labels.jsonl.gz", "wt", encoding="utf-8") as labels:
            for page, label in labelled_pages:
                page_id = hashlib.sha256(page).hexdigest()[:12]
                (folder / f"{page_id}.html.gz").write_bytes(gzip.compress(page))
                print(json.dumps({"id": page_id, "article": True, **label}), file=labels)

    return write
