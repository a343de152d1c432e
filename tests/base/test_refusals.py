"""Some test expects each refusal. scripts/coverage checks that the device really gives it."""
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_each_refusal_is_expected_by_its_name_or_by_words_that_only_it_has():
    header = (ROOT / "include/keelboot/status.h").read_text()
    sentences = dict(re.findall(r'X\(\d+, (\w+), "(.*)"\)', header))
    assert len(sentences) == len(re.findall(r"X\(\d", header)) > 0
    tests = "".join(path.read_text() for pattern in ("*/test_*.c", "*/test_*.py")
                    for path in (ROOT / "tests").glob(pattern))

    expected = set(re.findall(r"\bKB_(\w+)", tests))
    for quotation in set(re.findall(r'"([^"\n]*)"', tests)):
        phrase = quotation.split(": ")[-1]
        fitting = [name for name, sentence in sentences.items() if phrase in sentence]
        if len(fitting) == 1 and " " in phrase.strip():
            expected.update(fitting)
    assert sorted(sentences.keys() - expected) == []
