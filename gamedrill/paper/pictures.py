"""The pages of PDFs and picture files as grey pictures, one at a time and within limits of size."""

import hashlib
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from PIL import Image

from gamedrill.paper.scan_files import kind_of
from inputs.errors import InputError

# Light runs from 0 for black to 255 for white. OpenCV's own types do not keep track of the kind of number.
Picture = NDArray[Any]

MAX_PIXELS = 60_000_000
MAX_PAGES = 5_000
# A page is read at about 200 dpi. A photo is allowed more, since the page does not fill it.
_PDF_SIDE, _PICTURE_SIDE = 2300, 3000
_DAMAGE = (OSError, ValueError, SyntaxError, TypeError, KeyError, IndexError, EOFError, struct.error)
_DAMAGED_PAGE = "This page of the file is damaged. Scan it again."
_TOO_LARGE = f"The picture has more than {MAX_PIXELS // 10**6} million pixels. Scan it again at 200 or 300 dpi."
# PDFium must not be entered by two threads at once.
_PDFIUM = threading.Lock()


def count_pages(path: Path) -> int:
    kind = kind_of(path)
    if kind == "heic":
        raise InputError(
            "The picture is in HEIC format, which cannot be read. Export it as JPEG. On an iPhone, choosing "
            '"Most Compatible" under Settings, Camera, Formats makes the camera save JPEG.'
        )
    if kind is None:
        raise InputError("The file is not a PDF, TIFF, PNG or JPEG. Save the scan as one of those.")
    if kind == "pdf":
        with _pdf(path) as document:
            count = len(document)
    else:
        with _picture(path) as image:
            count = _frames(image) if image.format == "TIFF" else 1
    if count > MAX_PAGES:
        raise InputError(f"The file has more than {MAX_PAGES:,} pages. Scan them in batches.")
    return count


def load_page(path: Path, number: int) -> Picture:
    """Give the page of that number, counting from 1."""
    if kind_of(path) == "pdf":
        with _pdf(path) as document:
            try:
                return _rendered(document[number - 1])
            except pdfium.PdfiumError:
                raise InputError(_DAMAGED_PAGE) from None
    with _picture(path) as image:
        image.seek(number - 1)
        if image.width * image.height > MAX_PIXELS:
            raise InputError(_TOO_LARGE)
        shrink = max(1, max(image.size) // _PDF_SIDE)
        image.draft("L", (max(1, image.width // shrink), max(1, image.height // shrink)))
        return within(_grey(image), _PICTURE_SIDE)


def within(picture: Picture, side: int) -> Picture:
    """Shrink the picture, if need be, so that neither side is longer than that."""
    return resized(picture, side / max(picture.shape)) if max(picture.shape) > side else picture


def resized(picture: Picture, factor: float) -> Picture:
    size = [max(1, round(side * factor)) for side in picture.shape[::-1]]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC)


def as_jpeg(picture: Picture, quality: int) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


class Album(dict[str, bytes]):
    """Pictures to keep, as JPEG files named by their content."""

    def add(self, picture: Picture) -> str:
        content = as_jpeg(picture, 60)
        name = f"{hashlib.sha256(content).hexdigest()[:32]}.jpg"
        self[name] = content
        return name


@contextmanager
def _pdf(path: Path) -> Iterator[pdfium.PdfDocument]:
    with _PDFIUM:
        try:
            document = pdfium.PdfDocument(path)
        except pdfium.PdfiumError as error:
            if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
                raise InputError("The PDF is locked with a password. Save a copy without one.") from None
            raise InputError("The PDF is damaged or incomplete. Copy it here again, or scan the pages again.") from None
        with closing(document):
            yield document


def _rendered(page: pdfium.PdfPage) -> Picture:
    images = list(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    if any(width * height > MAX_PIXELS for width, height in (image.get_px_size() for image in images)):
        raise InputError(_TOO_LARGE)
    picture = np.array(page.render(scale=_PDF_SIDE / max(page.get_size()), grayscale=True).to_numpy())
    if picture.min() == picture.max():
        # A damaged image is drawn as nothing, and must not pass for a blank page.
        for image in images:
            image.get_bitmap()
    return picture.reshape(picture.shape[:2])


@contextmanager
def _picture(path: Path) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=["JPEG", "PNG", "TIFF"]) as image:
            yield image
    except Image.DecompressionBombError:
        raise InputError(_TOO_LARGE) from None
    except _DAMAGE:
        raise InputError("The picture is damaged or incomplete. Copy it here again, or scan it again.") from None


def _frames(image: Image.Image) -> int:
    """Count a TIFF file's pages. Where it breaks off, the damage counts as one more."""
    for count in range(1, MAX_PAGES + 1):
        try:
            image.seek(count)
        except EOFError:
            return count
        except _DAMAGE:
            return count + 1
        except Image.DecompressionBombError:
            continue
    return MAX_PAGES + 1


def _grey(image: Image.Image) -> Picture:
    if image.mode.startswith("I"):
        return cv2.convertScaleAbs(np.asarray(image).astype(np.uint16), alpha=1 / 257)
    if image.has_transparency_data:
        light, opacity = image.convert("LA").split()
        return np.asarray(Image.composite(light, Image.new("L", image.size, 255), opacity))
    return np.asarray(image.convert("L"))
