"""Every example in the manual works, in the order in which its page gives it."""
import re

import pytest
from pages import PAGES
from premises import premises_of
from reader import Reader

FOLLOWED = {"sh", "console", "ini", "c"}
ONLY_READ = {"cmake", "python", "yaml", "text"}


def steps_of(page):
    return [block for block in page.blocks if block.language in FOLLOWED and not block.not_run]


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if steps_of(page)])
def test_a_reader_can_follow(name, tmp_path):
    reader = Reader(tmp_path)
    reader.run(premises_of(PAGES[name]))
    for block in steps_of(PAGES[name]):
        print(block.place)
        reader.follow(block)


def test_no_block_escapes():
    assert [block.place for page in PAGES.values() for block in page.blocks
            if block.language not in FOLLOWED | ONLY_READ] == []
    indented = [f"{name}: {line}" for name, page in PAGES.items()
                for line in re.findall(r"\n\n {4,}(\S.*)", page.prose)]
    assert indented == [], "fence these, with their language"


@pytest.mark.parametrize("transcript", ["$ false", "$ true    # exit status 1", "$ echo a\nb",
                                        "$ echo a; echo b\nb\na", "$ (exit 2)  # exit status 3"])
def test_the_reader_notices_what_does_not_happen(transcript, tmp_path):
    with pytest.raises(AssertionError):
        Reader(tmp_path).converse(transcript)
