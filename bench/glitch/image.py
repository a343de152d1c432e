"""A signed image, taken apart so that it can be tampered with."""
import hashlib
import struct
from dataclasses import dataclass, replace
from typing import Callable

Tlv = tuple[int, bytes]

PROTECTED_MAGIC, UNPROTECTED_MAGIC = 0x6908, 0x6907
KEY_NAMES = (0x01, 0x02)
DIGESTS = {0x10: "sha256", 0x11: "sha384", 0x12: "sha512"}
CLASSIC_SIGNATURES = (0x20, 0x22, 0x23, 0x24)
COUNTER, SIGNER, SIGNATURE = 0x50, 0x6BA0, 0x6BA1


def read_area(area: bytes) -> tuple[Tlv, ...]:
    tlvs, at = [], 4
    while at < len(area):
        kind, size = struct.unpack_from("<HH", area, at)
        tlvs.append((kind, area[at + 4:at + 4 + size]))
        at += 4 + size
    return tuple(tlvs)


def write_area(magic: int, tlvs: tuple[Tlv, ...]) -> bytes:
    body = b"".join(struct.pack("<HH", kind, len(value)) + value for kind, value in tlvs)
    return struct.pack("<HH", magic, 4 + len(body)) + body if tlvs else b""


@dataclass(frozen=True)
class Image:
    body: bytes  # header and payload
    protected: tuple[Tlv, ...]
    unprotected: tuple[Tlv, ...]

    @staticmethod
    def parse(content: bytes) -> "Image":
        header, protected, payload = struct.unpack_from("<HHI", content, 8)
        end = header + payload
        return Image(content[:end], read_area(content[end:end + protected]),
                     read_area(content[end + protected:]))

    @property
    def header_size(self) -> int:
        return int.from_bytes(self.body[8:10], "little")

    def signed_bytes(self) -> bytes:
        area = write_area(PROTECTED_MAGIC, self.protected)
        return self.body[:10] + struct.pack("<H", len(area)) + self.body[12:] + area

    def __bytes__(self) -> bytes:
        return self.signed_bytes() + write_area(UNPROTECTED_MAGIC, self.unprotected)

    def flipped(self, offset: int) -> "Image":
        body = bytearray(self.body)
        body[offset] ^= 1
        return replace(self, body=bytes(body))

    def without(self, *kinds: int) -> "Image":
        return Image(self.body, *(tuple(tlv for tlv in area if tlv[0] not in kinds)
                                  for area in (self.protected, self.unprotected)))

    def changed(self, change: Callable[[int, bytes], bytes]) -> "Image":
        return Image(self.body, *(tuple((kind, change(kind, value)) for kind, value in area)
                                  for area in (self.protected, self.unprotected)))

    def with_matching_digest(self) -> "Image":
        signed = self.signed_bytes()
        return self.changed(lambda kind, value: hashlib.new(DIGESTS[kind], signed).digest()
                            if kind in DIGESTS else value)

    def signatures(self, scheme: int) -> list[Tlv]:
        """The first in the manifest and the first outside it, as far as there are any."""
        schemes = [value[0] for kind, value in self.protected if kind == SIGNER]
        listed = [tlv for tlv in self.protected if tlv[0] == SIGNATURE]
        return ([tlv for own, tlv in zip(schemes, listed) if own == scheme][:1]
                + [tlv for tlv in self.unprotected if tlv[0] == scheme][:1])
