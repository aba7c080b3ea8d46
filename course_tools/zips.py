"""Write a zip in memory. It holds no dates, so the same files give the same bytes."""

import io
from collections.abc import Collection, Mapping
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_UNIX = 3  # the system whose permissions an entry has


def zipped(
    files: Mapping[str, bytes],
    programs: Collection[str] = (),
    comment: bytes = b"",
    level: int | None = None,
) -> bytes:
    """Those named in `programs` can be run once they are unpacked."""
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.comment = comment
        for name in sorted(files):
            entry = ZipInfo(name)
            entry.create_system = _UNIX
            entry.external_attr = (0o100755 if name in programs else 0o100644) << 16
            archive.writestr(entry, files[name], ZIP_DEFLATED, level)
    return buffer.getvalue()
