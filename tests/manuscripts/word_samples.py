"""Word documents built from strings of XML, and what Word and co-authors do to them."""

import copy
import io
import random
import zipfile
from html import escape

from lxml import etree

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
MAIN = "word/document.xml"
_FORMATS = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_FORMATS}/officeDocument/2006/relationships"
_NAMESPACES = (
    f'xmlns:w="{W[1:-1]}" xmlns:m="{_FORMATS}/officeDocument/2006/math" xmlns:mc="{_FORMATS}/markup-compatibility/2006"'
    f' xmlns:wp="{_FORMATS}/drawingml/2006/wordprocessingDrawing" xmlns:a="{_FORMATS}/drawingml/2006/main"'
    ' xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"'
    ' xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office"'
)
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\r\n'
_COAUTHOR = 'w:id="90" w:author="Co Author" w:date="2026-01-05T10:00:00Z"'
BOLD, ITALIC, UNDERLINED, HIDDEN = "<w:b/>", "<w:i/>", '<w:u w:val="single"/>', "<w:vanish/>"
RAISED, LOWERED = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'


def run(text, *looks):
    properties = f"<w:rPr>{''.join(looks)}</w:rPr>" if looks else ""
    return f'<w:r>{properties}<w:t xml:space="preserve">{escape(text, quote=False)}</w:t></w:r>'


def _runs(content):
    """Whatever is not XML already is the text of a run."""
    return "".join(each if each.startswith(("<w:", "<m:")) else run(each) for each in content)


def paragraph(*content, style="", is_end_deleted=False):
    properties = f'<w:pStyle w:val="{style}"/>' * bool(style) + f"<w:rPr><w:del {_COAUTHOR}/></w:rPr>" * is_end_deleted
    return f"<w:p>{f'<w:pPr>{properties}</w:pPr>' * bool(properties)}{_runs(content)}</w:p>"


def heading(text, depth=1):
    return paragraph(text, style=f"Heading{depth}")


def inserted(*content, tag="ins"):
    return f"<w:{tag} {_COAUTHOR}>{_runs(content)}</w:{tag}>"


def deleted(*content):
    return inserted(*content, tag="del").replace("<w:t ", "<w:delText ").replace("</w:t>", "</w:delText>")


def field(instruction, *result):
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{at}"/></w:r>' for at in ("begin", "separate", "end"))
    return f"{begin}<w:r><w:instrText>{escape(instruction)}</w:instrText></w:r>{separate}{_runs(result)}{end}"


def note_mark(number, kind="footnote"):
    return f'<w:r><w:{kind}Reference w:id="{number}"/></w:r>'


def text_box(*paragraphs):
    """As Word stores one: a drawing, and the same again for older programs."""
    content = f"<w:txbxContent>{''.join(paragraphs)}</w:txbxContent>"
    shape = f'<wps:wsp><wps:cNvSpPr txBox="1"/><wps:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="3000000" cy="500000"/></a:xfrm><a:prstGeom prst="rect"/></wps:spPr><wps:txbx>{content}</wps:txbx><wps:bodyPr/></wps:wsp>'
    drawing = f'<w:drawing><wp:inline><wp:extent cx="3000000" cy="500000"/><wp:docPr id="1" name="Box"/><a:graphic><a:graphicData uri="http://schemas.microsoft.com/office/word/2010/wordprocessingShape">{shape}</a:graphicData></a:graphic></wp:inline></w:drawing>'
    older = f"<w:pict><v:shape><v:textbox>{content}</v:textbox></v:shape></w:pict>"
    return f'<w:r><mc:AlternateContent><mc:Choice Requires="wps">{drawing}</mc:Choice><mc:Fallback>{older}</mc:Fallback></mc:AlternateContent></w:r>'


def maths(tag, *content):
    """An element of an equation, such as maths("oMath", "x = ", maths("f", maths("num", "1"), maths("den", "2")))."""
    inner = (each if each.startswith(("<w:", "<m:")) else f"<m:r><m:t>{escape(each)}</m:t></m:r>" for each in content)
    return f"<m:{tag}>{''.join(inner)}</m:{tag}>"


def cell(*content, columns=1, merge=""):
    """`merge` is "restart" in the first of cells that are merged downwards, and "continue" in the others."""
    properties = f'<w:gridSpan w:val="{columns}"/>' * (columns > 1) + f'<w:vMerge w:val="{merge}"/>' * bool(merge)
    blocks = "".join(content) if content and content[0].startswith(("<w:p>", "<w:tbl>")) else paragraph(*content)
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{blocks}</w:tc>"


def row(*cells, is_header=False, is_deleted=False):
    properties = "<w:tblHeader/>" * is_header + f"<w:del {_COAUTHOR}/>" * is_deleted
    return (
        f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(c if c.startswith('<w:tc>') else cell(c) for c in cells)}</w:tr>"
    )


def table(*rows):
    """Each row is a list of cells, or what `row` gives."""
    rows = [each if isinstance(each, str) else row(*each) for each in rows]
    grid = '<w:gridCol w:w="2000"/>' * max(each.count("<w:tc>") for each in rows)
    return f"<w:tbl><w:tblPr/><w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"


def style(key, name, *looks, based_on="", kind="paragraph"):
    parent = f'<w:basedOn w:val="{based_on}"/>' * bool(based_on)
    return f'<w:style w:type="{kind}" w:styleId="{key}"><w:name w:val="{name}"/>{parent}<w:rPr>{"".join(looks)}</w:rPr></w:style>'


def docx(*blocks, styles="", **notes):
    """`footnotes`, `endnotes` and `comments` are lists of paragraphs, numbered from 1."""
    usual = "".join(style(f"Heading{depth}", f"heading {depth}") for depth in (1, 2, 3))
    parts = {"document": f"<w:body>{''.join(blocks)}</w:body>", "styles": usual + styles}
    for name, each in notes.items():
        parts[name] = "".join(f'<w:{name[:-1]} w:id="{at}">{xml}</w:{name[:-1]}>' for at, xml in enumerate(each, 1))
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml"
    types = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="{kind}.{name}{".main" * (name == "document")}+xml"/>'
        for name in parts
    )
    members = {
        "[Content_Types].xml": f'<Types xmlns="{_FORMATS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>',
        "_rels/.rels": _relations({"officeDocument": MAIN}),
        "word/_rels/document.xml.rels": _relations({name: f"{name}.xml" for name in parts if name != "document"}),
    } | {f"word/{name}.xml": f"<w:{name} {_NAMESPACES}>{xml}</w:{name}>" for name, xml in parts.items()}
    return packed({name: _DECLARATION + xml for name, xml in members.items()})


def _relations(targets):
    links = (f'<Relationship Id="{kind}" Type="{_RELATIONS}/{kind}" Target="{to}"/>' for kind, to in targets.items())
    return f'<Relationships xmlns="{_FORMATS}/package/2006/relationships">{"".join(links)}</Relationships>'


def packed(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def unpacked(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edited(data, change):
    """The document after `change` has been given its w:body to alter."""
    members = unpacked(data)
    change((root := etree.fromstring(members[MAIN])).find(W + "body"))
    return packed(members | {MAIN: etree.tostring(root, xml_declaration=True, encoding="UTF-8")})


def resaved(data, seed):
    """The same words as Word might save them after some typing: runs cut anywhere, with its own marks between."""
    chance = random.Random(seed)

    def cut_runs(body):
        for text in list(body.iter(W + "t")):
            first = text.getparent()
            if len(text.text or "") > 1 and len(first.findall("*")) - len(first.findall(W + "rPr")) == 1:
                at, second = chance.randrange(1, len(text.text)), copy.deepcopy(first)
                text.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
                second.find(W + "t").attrib.update(text.attrib)
                text.text, second.find(W + "t").text = text.text[:at], text.text[at:]
                second.set(W + "rsidR", f"{chance.getrandbits(31):08X}")
                first.addnext(second)
                first.addnext(etree.Element(W + "proofErr", {W + "type": "gramStart"}))

    return edited(edited(data, cut_runs), cut_runs)


def settled(data, *, accept=True):
    """With the tracked changes to the runs of its main part all accepted, or all rejected."""

    def settle(body):
        etree.strip_elements(body, W + ("del" if accept else "ins"), with_tail=False)
        etree.strip_tags(body, W + "ins", W + "del")
        for text in body.iter(W + "delText"):
            text.tag = W + "t"

    return edited(data, settle)
