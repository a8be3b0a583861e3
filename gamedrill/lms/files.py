"""XML and zip files. The same content always gives the same bytes."""

import io
import re
import zipfile
from collections.abc import Mapping
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

_UNIX = 3
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def tag(name: str, /, *content: Element | str, **attributes: str) -> Element:
    element = Element(name, attributes)
    element.text = "".join(each for each in content if isinstance(each, str))
    element.extend([each for each in content if isinstance(each, Element)])
    return element


def document(root: Element) -> bytes:
    """Text loses only the characters that XML cannot hold."""
    ElementTree.indent(root, " ")
    text = _FORBIDDEN.sub("", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()


def zipped(files: Mapping[str, bytes]) -> bytes:
    """A script may be run."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = _UNIX
            member.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
