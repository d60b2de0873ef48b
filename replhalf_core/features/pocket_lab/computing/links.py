"""The link that a room opens. A round is a shared seed, with a name that can be called out."""

from urllib.parse import parse_qsl, urlencode, urlsplit

from replhalf_core.measurement.settings import MAX_SEED, Setting
from replhalf_core.runtime.errors import InputError

LAB_FILE = "lab.html"
FIRST_ROUND = 1
ROUND = Setting("round", int, "Round", "The seed that every phone in the room shares.", 0, MAX_SEED)
ADDRESS = Setting(
    "address",
    str,
    "The lab's address",
    "Leave it empty for this server's own, or give the place where you published lab.html.",
)
# A longer link makes a QR code too fine to scan from the back of a hall.
_LONGEST_ADDRESS = 300


def round_link(address: str, round_number: int = FIRST_ROUND) -> str:
    """The lab at `address`, or in the folder or app there, on this round. Other settings stay.

    >>> round_link("https://example.org/course/", 3)
    'https://example.org/course/lab.html?seed=3'
    """
    address = address.strip()
    try:
        parts = urlsplit(address)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_web = False
    if not is_web or len(address) > _LONGEST_ADDRESS or len(address.split()) > 1:
        raise InputError(
            f"The lab's address is {address[:60]!r}. Give a web address of at most "
            f"{_LONGEST_ADDRESS} characters and no spaces, such as https://example.org/{LAB_FILE}."
        )
    path = parts.path.removesuffix("/index.html")
    if not path.lower().endswith((".html", ".htm")):
        path = f"{path.rstrip('/')}/{LAB_FILE}"
    query = {**dict(parse_qsl(parts.query)), "seed": ROUND.checked(round_number)}
    return parts._replace(path=path, query=urlencode(query), fragment="").geturl()
