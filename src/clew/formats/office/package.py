"""What all office files are: a zip of XML, unless they are encrypted or from before 2007."""

import io
import zipfile

from clew.errors import SourceError
from clew.formats.sizes import check_unpacked

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")

ENCRYPTED = "it is encrypted; save a copy without the password"


def opened(data: bytes, *, may_be_old: bool = False) -> io.BytesIO:
    """Return the file as a stream, once it is known that a library can unpack it."""
    if data.startswith(_COMPOUND_FILE):
        if _ENCRYPTED_STREAM in data:
            raise SourceError(ENCRYPTED)
        if not may_be_old:
            raise SourceError("it is in Office's format from before 2007; save it in today's")
        return io.BytesIO(data)
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        check_unpacked(sum(part.file_size for part in package.infolist()))
    return io.BytesIO(data)
