"""Single files: telling their contents apart, and replacing them with their links and permissions kept."""

import hashlib
import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from inputs.errors import InputError

HIDDEN = ".gamedrill"
NOT_A_FILE = "not a file"


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def state_of(path: Path) -> str | None:
    """A file's digest, or None if nothing is there. A link is not followed."""
    try:
        mode = path.lstat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None
    if not stat.S_ISREG(mode):
        return NOT_A_FILE
    with path.open("rb", buffering=0) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def followed(path: Path) -> Path:
    """The file to replace, so that a link to it stays a link."""
    return Path(os.path.realpath(path)) if path.is_symlink() else path


def start_draft(draft: Path, successor_of: Path) -> None:
    """A draft that is to replace a file stays private until it is given that file's permissions."""
    if successor_of.exists():
        draft.touch(0o600)


def copy_permissions(earlier: Path, draft: Path) -> None:
    """Give the draft the earlier file's group and mode, as far as the user and the disk allow it."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(draft, -1, earlier.stat().st_gid)
    with suppress(OSError):
        shutil.copymode(earlier, draft)


def flush(path: Path) -> None:
    """Wait until the file is on the disk."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def delete(path: Path) -> None:
    """Delete a file, a link or a folder. Windows deletes nothing that is marked read-only, so that mark is lifted."""
    is_folder = path.is_dir() and not path.is_symlink()
    for entry in list(path.iterdir()) if is_folder else ():
        delete(entry)
    remove = path.rmdir if is_folder else path.unlink
    try:
        remove()
    except FileNotFoundError:
        pass
    except PermissionError:
        path.chmod(stat.S_IRWXU)
        remove()


def write_whole(path: Path, content: bytes) -> None:
    """Write the file that a user has named. An earlier one stays until the new one is complete."""
    target = followed(path)
    draft = target.with_name(f"{HIDDEN}-{os.getpid()}")
    try:
        if target.exists() and not target.stat().st_mode & stat.S_IWUSR:
            raise InputError(f"{path}: it is marked read-only, so it is left as it is. Choose another name.")
        path.parent.mkdir(parents=True, exist_ok=True)
        start_draft(draft, target)
        draft.write_bytes(content)
        flush(draft)
        copy_permissions(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(
            f"{path}: it could not be written ({error.strerror}). Close the file, check the free space, or choose "
            "another name."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()
