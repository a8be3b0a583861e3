"""The PDF path: compiling, and joining sheets for the printer."""

import pytest
from pypdf import PdfReader

from gamedrill.render.joining import join
from gamedrill.render.pdf import compiled


def joined(folder, *sources):
    paths = [folder / f"{n}.pdf" for n in range(len(sources))]
    for path, source in zip(paths, sources, strict=True):
        path.write_bytes(compiled(source))
    join(paths, folder / "all.pdf")
    return PdfReader(folder / "all.pdf", strict=True)


@pytest.mark.parametrize(
    ("sheets", "pages"),
    [(["a", "b", "a"], ["a", "b", "a"]), (["a", "b c", "d e f"], ["a", "", "b", "c", "d", "e", "f", ""])],
)
def test_each_sheet_starts_a_leaf_if_any_has_several_pages(tmp_path, sheets, pages):
    reader = joined(tmp_path, *('#set page("a5")\n' + sheet.replace(" ", " #pagebreak() ") for sheet in sheets))
    assert [page.extract_text() for page in reader.pages] == pages
    assert {round(page.mediabox.height) for page in reader.pages} == {595}


@pytest.mark.parametrize("address", ["mailto:(a) 1 0 R", "mailto:) 1 0 R \\ ( endobj"])
def test_joining_keeps_the_links_and_images_of_a_template(tmp_path, address):
    escaped = address.replace("\\", "\\\\")
    image = '#image(bytes((0, 99, 200, 9)), format: (encoding: "luma8", width: 2, height: 2), width: 1cm)'
    source = f'#link("{escaped}")[out] #link((page: 2, x: 0pt, y: 0pt))[on] {image} #pagebreak() end'
    reader = joined(tmp_path, source, source)
    out, on = (annotation.get_object() for annotation in reader.pages[2]["/Annots"])
    assert out["/A"]["/URI"] == address
    assert on["/Dest"][0] == reader.pages[3].indirect_reference
    first, second = (list(reader.pages[n]["/Resources"]["/XObject"].values()) for n in (0, 2))
    assert first == second
    assert first[0].get_object().get_data() == bytes((0, 99, 200, 9))
