"""How numbers read, on screen and in the terminal."""

import numpy as np

_UNITS = (("years", 365.25 * 86400), ("days", 86400), ("hours", 3600), ("minutes", 60))
_SCALES = (("trillion", 1e12), ("billion", 1e9), ("million", 1e6))


def significant(value: float, digits: int = 3) -> float:
    """Rounded, so that it reads well and no machine's last bit can move a shared parameter."""
    return float(f"{value:.{digits}g}")


def big_number(value: float) -> str:
    """Exact below a million, and in words or powers of ten above."""
    if value >= 1e15:
        mantissa, exponent = f"{value:.1e}".split("e+")
        return f"{mantissa} × 10{exponent.translate(str.maketrans('0123456789', '⁰¹²³⁴⁵⁶⁷⁸⁹'))}"
    for name, scale in _SCALES:
        if value >= scale:
            return f"{significant(value / scale):g} {name}"
    return f"{value:,.0f}"


def duration(seconds: float) -> str:
    for name, length in _UNITS:
        if seconds >= 2 * length:
            return f"{big_number(seconds / length)} {name}"
    return f"{seconds:.0f} seconds" if seconds >= 2 else f"{seconds:.1f} seconds"


def short_time(seconds: float) -> str:
    return f"{number(seconds)} s" if seconds >= 0.1 else f"{number(1000 * seconds)} ms"


def number(value: float, digits: int = 2) -> str:
    """So many significant digits, with no exponent and a real minus sign."""
    text = np.format_float_positional(value, digits, unique=False, fractional=False, trim="-")
    return text.replace("-", "−")


def percent(share: float) -> str:
    """Never rounds a small share down to none."""
    if 0 < share < 1e-4:
        return "under 0.01%"
    return f"{number(100 * share, 3 if share > 0.99 else 2)}%"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"
