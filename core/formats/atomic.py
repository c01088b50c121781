"""The one way that files are written: the old file or the new one, never half of either."""

import errno
import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from misheard.core.errors import MisheardError

_GONE = "the folder or drive is no longer there. Was a USB stick pulled out?"
_REFUSED = (
    "it is open in another program, such as Excel, or the file or its folder is read-only. "
    "Close it there, or choose another place."
)
_CAUSES = {
    errno.ENOSPC: "the disk is full. Make room, or choose another place.",
    errno.EDQUOT: "your share of the disk is full. Make room, or choose another place.",
    errno.EROFS: "the drive is read-only. Choose another place.",
    errno.EACCES: _REFUSED,
    errno.EPERM: _REFUSED,
    errno.EBUSY: _REFUSED,
    errno.ENOENT: "its folder does not exist, or its drive was removed.",
    errno.ENODEV: _GONE,
    errno.EIO: _GONE,
    errno.EISDIR: "a folder has that name.",
}


def write_atomically(path: str | os.PathLike[str], content: bytes) -> None:
    """Replace the file. On any failure the old one is untouched, and the error says why."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".misheard-{secrets.token_hex(6)}.tmp")
    try:
        # A rename would go through even where the user has protected the file.
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "read-only")
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # There is no old file, or the drive keeps no permissions.
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        cause = _CAUSES.get(error.errno or 0, f"{error.strerror or error}.")
        raise MisheardError(f"“{Path(path).name}” could not be written: {cause}") from error
    finally:
        with suppress(OSError):
            draft.unlink()
    _sync_folder(target.parent)


def _sync_folder(folder: Path) -> None:
    """Make the rename outlast a power cut, where the system can (Windows can't)."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
