"""What our figures are held against: the peers' builds, and the project's own goals."""
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import Iterable, Optional

from .figures import MAIN, VARIANTS, Figures, Results, Row, read_results, read_table
from .system import BENCH


@dataclass(frozen=True)
class Peer:
    title: str
    cycles: int
    flash: int


@cache
def builds() -> dict[Row, list[Peer]]:
    found: dict[Row, list[Peer]] = {}
    for file in "primitives.tsv", "boots.tsv":
        for line in read_table(BENCH / "peers" / file):
            title = f"{line['peer']}, {line['options']}" if file == "boots.tsv" else line["peer"]
            found.setdefault((line["name"], line["core"]), []).append(
                Peer(title, int(line["cycles"]), int(line["flash"])))
    return found


def rivals(row: Row) -> list[Peer]:
    """The builds that do the row's job. A boot that no peer has meets all boots of its size."""
    name, core = row
    if not name.startswith("boot-"):
        job, variant = name.rsplit("-", 1)
        return builds().get((job.removesuffix("_pkcs1"), core), []) if variant in VARIANTS else []
    *_, scheme, payload = name.split("-")
    return builds().get((f"boot-{scheme}-{payload}", core)) or [
        peer for (other, other_core), peers in builds().items() for peer in peers
        if other.startswith("boot-") and other.endswith(f"-{payload}") and other_core == core]


def best_rival(row: Row, among: Optional[Iterable[Peer]] = None) -> Optional[Peer]:
    """The smallest for a `small` row, and else the fastest."""
    order = ("flash", "cycles") if "small" in row[0].split("-") else ("cycles", "flash")
    return min(rivals(row) if among is None else among, key=attrgetter(*order), default=None)


def best_boot_of(project: str, row: Row) -> Optional[Peer]:
    """One project's best build with the row's own scheme."""
    *_, scheme, payload = row[0].split("-")
    same_job = builds().get((f"boot-{scheme}-{payload}", row[1]), [])
    return best_rival(row, (peer for peer in same_job if peer.title.startswith(project)))


@cache
def goals() -> Results:
    return read_results(BENCH / "goals.tsv")


def missed(row: Row, figures: Figures) -> list[str]:
    return [name for name in MAIN if row in goals() and figures[name] > goals()[row][name]]
