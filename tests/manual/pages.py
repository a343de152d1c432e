"""The manual's Markdown, taken apart. CONTRIBUTING.md says what its blocks and comments mean."""
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCED = re.compile(r"^(?: *<!-- (not run|until): (.+) -->\n)? *```(\w*)\n((?s:.*?))^ *```$", re.M)


@dataclass
class Block:
    place: str
    language: str
    text: str
    not_run: str  # the reason
    until: str


class Page:
    def __init__(self, path):
        self.path = path
        self.name = str(path.relative_to(ROOT))
        self.text = path.read_text()
        self.prose = FENCED.sub("", self.text)
        self.blocks = [self.block_at(match) for match in FENCED.finditer(self.text)]

    def block_at(self, match):
        line = self.text.count("\n", 0, match.start(4))
        notes = {"not run": "", "until": "", match[1]: match[2]}
        return Block(f"{self.name}:{line}", match[3], textwrap.dedent(match[4]), notes["not run"],
                     notes["until"])

    def spans(self):
        """What stands between backticks in the prose."""
        return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", self.prose)]

    def links(self):
        """Those within the repository, each as a path and an anchor."""
        targets = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", self.prose)
        return [((self.path.parent / file).resolve() if file else self.path, anchor)
                for file, anchor in targets]

    def anchors(self):
        return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
                for heading in re.findall(r"^#+ (.+)", self.prose, re.M)}


PAGES = {page.name: page for pattern in ("*.md", "docs/**/*.md", "bench/**/*.md")
         for page in map(Page, sorted(ROOT.glob(pattern)))}
