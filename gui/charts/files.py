"""A laid-out page as the bytes of a PDF, SVG, PNG or TIFF file."""

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from misheard.core import __version__
from misheard.core.errors import MisheardError
from misheard.core.figure import Export
from misheard.gui.charts.page import Page
from misheard.gui.charts.painting import paint

_MOST_PIXELS = 200_000_000
_INCHES_PER_METRE = 1000 / 25.4
_TIFF_LZW = 1
_CREATOR = f"Misheard {__version__}"


def encode(page: Page, title: str, export: Export) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if export.ending == ".pdf":
        _write_pdf(page, title, buffer)
    elif export.ending == ".svg":
        _write_svg(page, title, export.live_text, buffer)
    else:
        writer = QImageWriter(buffer, b"png" if export.ending == ".png" else b"tiff")
        if export.ending != ".png":
            writer.setCompression(_TIFF_LZW)
        if not writer.write(bitmap(page, export.dpi)):
            raise MisheardError(f"The image could not be made: {writer.errorString()}.")
    return bytes(buffer.data().data())


def bitmap(page: Page, dpi: int) -> QImage:
    """With its resolution recorded, so that Word gives it its true size."""
    if page.width * page.height * (dpi / 72) ** 2 > _MOST_PIXELS:
        raise MisheardError(
            f"At {dpi} dpi the image would have more than {_MOST_PIXELS:,} pixels. "
            "Lower the resolution, or export a PDF."
        )
    image = page.image(dpi / 72, "outlines")
    if page.look.grey:
        image.convertTo(QImage.Format.Format_Grayscale8)
    image.setDotsPerMeterX(round(dpi * _INCHES_PER_METRE))
    image.setDotsPerMeterY(round(dpi * _INCHES_PER_METRE))
    return image


def _write_pdf(page: Page, title: str, buffer: QBuffer) -> None:
    # Qt's pages are whole points, which is within 0.18 mm. The drawing is centred on that.
    size = QSizeF(round(page.width), round(page.height))
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator(_CREATOR)
    writer.setResolution(72)
    writer.setPageSize(
        QPageSize(size, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        painter.translate((size.width() - page.width) / 2, (size.height() - page.height) / 2)
        paint(painter, page.drawing, "text")


def _write_svg(page: Page, title: str, live_text: bool, buffer: QBuffer) -> None:
    # Version 1.1 can clip. Qt takes the size in whole dots, so the dots are made tiny.
    generator, dots_per_point = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11), 100
    generator.setOutputDevice(buffer)
    generator.setTitle(title)
    generator.setDescription(_CREATOR)
    generator.setResolution(72 * dots_per_point)
    generator.setSize((QSizeF(page.width, page.height) * dots_per_point).toSize())
    generator.setViewBox(QRectF(0, 0, page.width, page.height))
    with QPainter(generator) as painter:
        paint(painter, page.drawing, "text" if live_text else "outlines")
