import io

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

W = nsdecls("w")


def blocks_of(read, document):
    saved = io.BytesIO()
    document.save(saved)
    return read("a.docx", saved.getvalue()).blocks


def test_automatic_numbers(read):
    document = docx.Document()
    numbering = document.part.numbering_part.element
    levels = (
        '<w:lvl w:ilvl="0"><w:numFmt w:val="upperRoman"/><w:lvlText w:val="BAB %1"/></w:lvl>'
        '<w:lvl w:ilvl="1"><w:numFmt w:val="decimal"/><w:isLgl/><w:lvlText w:val="%1.%2"/></w:lvl>'
    )
    numbering.append(parse_xml(f'<w:abstractNum {W} w:abstractNumId="90">{levels}</w:abstractNum>'))
    numbering.append(parse_xml(f'<w:num {W} w:numId="90"><w:abstractNumId w:val="90"/></w:num>'))
    for level in (0, 1, 1, 0, 1):
        number = f'<w:numPr {W}><w:ilvl w:val="{level}"/><w:numId w:val="90"/></w:numPr>'
        document.add_heading("Judul", level + 1)._p.pPr.append(parse_xml(number))
    numbers = [block.text.removesuffix(" Judul") for block in blocks_of(read, document)]
    assert numbers == ["BAB I", "1.1", "1.2", "BAB II", "2.1"]


def test_code_pasted_into_a_box_and_unstyled_headings(read):
    document = docx.Document()
    document.add_paragraph("4.1 Akurasi")
    cell = document.add_table(1, 1).cell(0, 0)
    for line in ("skor = model.score(X, y)", "skor", "0.9333"):
        cell.add_paragraph().add_run(line).font.name = "Courier New"
    document.add_paragraph("Akurasinya 93%.")
    heading, code, prose = blocks_of(read, document)
    assert (heading.kind, prose.kind) == ("heading", "prose")
    assert (code.text, code.outputs[0].text) == ("skor = model.score(X, y)\nskor", "0.9333")


def test_tracked_changes_and_text_boxes(read):
    document = docx.Document()
    paragraph = document.add_paragraph("MSE ")._p
    paragraph.append(parse_xml(f"<w:del {W}><w:r><w:delText>1</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {W}><w:r><w:t>2</w:t></w:r></w:ins>"))
    box = "<w:txbxContent><w:p><w:r><w:t>Gambar 1. Plot</w:t></w:r></w:p></w:txbxContent>"
    paragraph.append(parse_xml(f"<w:r {W}><w:pict>{box}</w:pict></w:r>"))
    assert [(b.kind, b.text) for b in blocks_of(read, document)] == [
        ("prose", "MSE 2"),
        ("caption", "Gambar 1. Plot"),
    ]
