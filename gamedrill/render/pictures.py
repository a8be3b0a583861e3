"""An instructor's pictures, set inside each file that shows them, so that every file stands alone."""

import struct
from base64 import b64encode
from collections.abc import Mapping
from functools import lru_cache

from msgspec.structs import replace

from grader.issued.prose import Block, Items, Paragraph, Picture, PictureFile, Prose, Span

# In ems.
_WIDEST, _TALLEST = 32, 22
_PIXELS_IN_AN_EM = 16


def with_files(prose: Prose, files: Mapping[str, PictureFile]) -> Prose:
    """Give each picture its file. One that the build no longer holds is replaced by its description."""

    def filled(block: Block) -> Block:
        if isinstance(block, Items):
            return replace(block, items=tuple(with_files(item, files) for item in block.items))
        if not isinstance(block, Picture):
            return block
        file = files.get(block.digest)
        return replace(block, file=file) if file else Paragraph((Span(block.description),))

    return tuple(map(filled, prose)) if not {Items, Picture}.isdisjoint(map(type, prose)) else prose


def size_of(file: PictureFile) -> tuple[float, float]:
    """Its width and height on the page, in ems."""
    scale = min(1 / _PIXELS_IN_AN_EM, _WIDEST / file.width, _TALLEST / file.height)
    return file.width * scale, file.height * scale


@lru_cache(maxsize=64)
def data_address(file: PictureFile) -> str:
    return f"data:image/{file.kind};base64,{b64encode(file.data).decode()}"


def as_svg(file: PictureFile) -> str:
    """Wrap it in SVG, since Typst is given no files and reads a string much faster than a list of bytes."""
    size = f"width='{file.width}' height='{file.height}'"
    return f"<svg xmlns='http://www.w3.org/2000/svg' {size}><image {size} href='{data_address(file)}'/></svg>"


def as_pdf_object(file: PictureFile) -> tuple[str, str]:
    """The dictionary of a PDF image, and its data in hexadecimal. PDF unpacks both kinds as they are."""
    start = f"/Type/XObject/Subtype/Image/Width {file.width}/Height {file.height}"
    if file.kind == "jpeg":
        return f"{start}/BitsPerComponent 8/ColorSpace/DeviceRGB/Filter[/ASCIIHexDecode/DCTDecode]", _in_lines(
            file.data
        )
    chunks: dict[bytes, bytes] = {}
    place = 8
    while place < len(file.data):
        length, name = struct.unpack_from(">I4s", file.data, place)
        chunks[name] = chunks.get(name, b"") + file.data[place + 8 : place + 8 + length]
        place += length + 12
    colours = f"/ColorSpace[/Indexed/DeviceRGB {len(chunks[b'PLTE']) // 3 - 1}<{_in_lines(chunks[b'PLTE'])}>]"
    bits = f"/BitsPerComponent {chunks[b'IHDR'][8]}"
    filters = f"/Filter[/ASCIIHexDecode/FlateDecode]/DecodeParms[null<</Predictor 15/Columns {file.width}{bits}>>]"
    return start + bits + colours + filters, _in_lines(chunks[b"IDAT"])


def _in_lines(data: bytes) -> str:
    return data.hex("\n", -500)
