"""A link as a QR code."""

import segno


def qr_image(link: str) -> str:
    """An SVG data URI that scales to any size. Dark on white in both themes, as cameras expect."""
    return segno.make_qr(link).svg_data_uri(light="white", omitsize=True)
