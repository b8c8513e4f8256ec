"""Reads QR codes as a phone would, with a library that shares no code with the one that draws them."""

import io

import zxingcpp
from PIL import Image

_PIXELS_A_MODULE = 4


def scan_picture(png):
    return _scan(Image.open(io.BytesIO(png)))


def scan_terminal(shown):
    """Each character of a terminal's code is two modules, one above the other."""
    lines = [line for line in shown.splitlines() if set(line) & set("▀▄█")]
    image = Image.new("L", (max(map(len, lines)), 2 * len(lines) + 8), "white")
    for row, line in enumerate(lines, 2):
        for column, character in enumerate(line):
            for half, dark in enumerate(["▀█", "▄█"]):
                if character in dark:
                    image.putpixel((column, 2 * row + half), 0)
    return _scan(image.resize([_PIXELS_A_MODULE * side for side in image.size], Image.Resampling.NEAREST))


def _scan(image):
    return [code.text for code in zxingcpp.read_barcodes(image, zxingcpp.BarcodeFormat.QRCode)]
