"""Tells the reports, plots and weights that referee wrote from files that hold somebody's work.

Each ends in a seal: a checksum of all that comes before it, in a place that readers of its format pass over.
"""

import re
import struct
import zlib
from contextlib import suppress
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

_WORDS = b"referee replaces this file only while it has the checksum "
_COMMENTS = {".tex": b"\n%% %s\n"} | dict.fromkeys((".html", ".md", ".xml"), b"\n<!-- %s -->\n")
_ENDS = {".png": b"\0\0\0\0IEND\xaeB`\x82", ".npz": b"\0\0"}
"""What the seal goes before: a picture's last chunk, and the length of an archive's empty comment."""


def sealed(path: Path, data: bytes) -> bytes:
    ending = path.suffix.lower()
    body = data.removesuffix(_ENDS.get(ending, b""))
    return body + _seal(ending, body)


def objection(path: Path) -> str:
    """Why replacing this file could lose somebody's work. Empty if it could not."""
    ending, data = path.suffix.lower(), path.read_bytes()
    if ending in _COMMENTS:
        data = data.replace(b"\r\n", b"\n")  # git may change line ends by itself.
    if data.endswith(_seal(ending, data[: -len(_seal(ending, b""))])):
        return ""
    if _WORDS in data:
        return "it has been changed since referee wrote it, or it quotes a report"
    return "" if not data or _is_from_before_seals(path, data) else "it is not a file that referee wrote"


def is_sealed(data: bytes) -> bool:
    return _WORDS in data


def _seal(ending: str, body: bytes) -> bytes:
    text = _WORDS + sha256(body).hexdigest()[:16].encode()
    if ending == ".png":
        chunk = b"tEXtComment\0" + text
        return (
            struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) + _ENDS[ending]
        )
    return struct.pack("<H", len(text)) + text if ending == ".npz" else _COMMENTS[ending] % text


# The first version sealed nothing. Its reports are known by their wording, from the first line to the last.
_METHOD = (
    r"(?>.*This report was made from the results of referee \S*\n"
    r"with seed \d+, and repeats their verdicts; [^\n]* checks the evidence in them again\.\n)"
)
_FIRST_REPORTS = {
    ".html": r'\s*<!doctype html>\n<html lang="en">\n(?>.*?<title>A check of the mathematics)'
    rf"{_METHOD}</p>\n</footer>\n<script>\n(?>.*?</script>)\n</body>\n</html>\n",
    ".md": rf"# A check of the mathematics[^\n]*\n\nWe checked {_METHOD}\n(- `[^\n]*\n)*",
    ".tex": r"\\documentclass\[a4paper\]\{article\}\n(\\(usepackage|setlength|newenvironment)[^\n]*\n){9}\n"
    r"\\title\{Errata[^\n]*\n\\author\{\}\n\\date\{\}\n\n\\begin\{document\}\n\\maketitle\n\nWe checked "
    rf"{_METHOD}\n(\{{\\raggedright [^\n]*\n)*\n"
    r"(\\appendix\n.*\\end\{verbatim\}\}\n\n)?\\end\{document\}\n",
    ".xml": r'<\?xml [^\n]*\n<testsuites name="referee" tests="\d+" [^\n>]*(/>|>.*</testsuites>)\n',
}


def _is_from_before_seals(path: Path, data: bytes) -> bool:
    if pattern := _FIRST_REPORTS.get(path.suffix.lower()):
        return bool(re.fullmatch(pattern.encode(), data, re.DOTALL))
    if path.suffix == ".png":
        return _is_a_first_plot(data)
    # NumPy writes anybody's weights alike, so these count only beside the plot that was made with them.
    plot = path.with_name(re.sub(r"-layers-\d+\.npz$", ".png", path.name))
    with suppress(OSError, BadZipFile):
        members = [(member.filename, member.compress_type) for member in ZipFile(BytesIO(data)).infolist()]
        layers = [(f"layer_{k}.npy", ZIP_DEFLATED) for k in range(len(members))]
        return members == layers and _is_a_first_plot(plot.read_bytes())
    return False


def _is_a_first_plot(data: bytes) -> bool:
    """By Matplotlib at 120 dots an inch, with panels of 552 x 456 dots under a title of 48, to rounding."""
    marks = (b"tEXtSoftware\0Matplotlib", b"pHYs" + struct.pack(">II", 4724, 4724))
    if _WORDS in data or not all(mark in data[:200] for mark in marks):
        return False
    width, height = struct.unpack(">II", data[16:24])
    return width % 552 in (0, 551) and height % 456 in (47, 48) and data.endswith(_ENDS[".png"])
