"""An xlsx file whose cells are formatted as text, so that a typed `1/2` does not become a date."""

from collections.abc import Sequence
from html import escape
from io import BytesIO
from zipfile import ZipFile, ZipInfo

from mcexam.model.errors import printable

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats"


def text_workbook(rows: Sequence[Sequence[str]]) -> bytes:
    """The first row and two columns stay in view. The same rows always give the same bytes."""
    archive = BytesIO()
    with ZipFile(archive, "w") as package:
        for name, xml in {**_FRAME, "xl/sheet.xml": _sheet(rows)}.items():
            member = ZipInfo(name)
            member.create_system = 0
            package.writestr(member, f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}')
    return archive.getvalue()


def _sheet(rows: Sequence[Sequence[str]]) -> str:
    data = "".join(
        f'<row r="{n}">{"".join(map(_cell, row))}</row>' for n, row in enumerate(rows, 1)
    )
    return (
        f'<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
        '<pane xSplit="2" ySplit="1" topLeftCell="C2" activePane="bottomRight" state="frozen"/>'
        "</sheetView></sheetViews><cols>"
        '<col min="1" max="2" width="24" customWidth="1" style="1"/>'
        f'<col min="3" max="{len(rows[0])}" width="10" customWidth="1" style="1"/>'
        f"</cols><sheetData>{data}</sheetData></worksheet>"
    )


def _cell(text: str) -> str:
    if not text:
        return '<c s="1"/>'
    return f'<c s="1" t="inlineStr"><is><t>{escape(printable(text))}</t></is></c>'


def _relationships(**targets: str) -> str:
    links = (
        f'<Relationship Id="{kind}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    namespace = f"{_SCHEMAS}/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{"".join(links)}</Relationships>'


def _content_types(**parts: str) -> str:
    overrides = (
        f'<Override PartName="/xl/{part}.xml" '
        f'ContentType="{_TYPE}-officedocument.spreadsheetml.{kind}+xml"/>'
        for part, kind in parts.items()
    )
    return (
        f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{_TYPE}-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{"".join(overrides)}</Types>'
    )


_FRAME = {
    "[Content_Types].xml": _content_types(
        workbook="sheet.main", sheet="worksheet", styles="styles"
    ),
    "_rels/.rels": _relationships(officeDocument="xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": _relationships(worksheet="sheet.xml", styles="styles.xml"),
    "xl/workbook.xml": (
        f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews><sheets>'
        '<sheet name="responses" sheetId="1" r:id="worksheet"/></sheets></workbook>'
    ),
    # Style 1 has number format 49, which is text.
    "xl/styles.xml": (
        f'<styleSheet {_MAIN}><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font>'
        '</fonts><fills count="2"><fill><patternFill patternType="none"/></fill>'
        '<fill><patternFill patternType="gray125"/></fill></fills>'
        '<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>'
        '<cellXfs count="2"><xf xfId="0"/><xf xfId="0" numFmtId="49" applyNumberFormat="1"/>'
        '</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/>'
        "</cellStyles></styleSheet>"
    ),
}
