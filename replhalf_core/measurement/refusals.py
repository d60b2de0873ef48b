"""A refusal, for a page that chose the refused setting itself."""

from replhalf_core.runtime.errors import InputError


def cause_of(refusal: InputError) -> str:
    """Its words less the closing remedy, which the reader of such a page could not follow."""
    return f"{cause}." if (cause := str(refusal).rpartition(". ")[0]) else str(refusal)
