"""A speaker's LaTeX as MathML that holds nothing but mathematics."""

import html
import re
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

from replhalf_core.runtime.errors import InputError

_CHILDREN = {"mfrac": 2, "msub": 2, "msup": 2, "mover": 2, "munder": 2, "msubsup": 3}
_NOT_MATHEMATICS = ("href", "style", "class", "id")
_ESCAPED_OR_BRACE = re.compile(r"\\.|[{}]")


def mathml(latex: str, *, display: bool) -> str:
    r"""The library's own text output leaves < unescaped, so its tree is written out here.

    >>> "&lt;b&gt;" in mathml(r"\text{<b>}", display=False)
    True
    """

    def refusal(cause: str) -> InputError:
        shown = " ".join(latex.split())[:50]
        return InputError(f"the formula {shown} {cause} For a dollar sign, write \\$.")

    braces = _ESCAPED_OR_BRACE.findall(latex)
    if braces.count("{") != braces.count("}"):
        raise refusal("has a brace without its partner. Pair each { with a }.")
    try:
        source = latex.replace("{aligned}", "{align*}")
        root = convert_to_element(source, display="block" if display else "inline")
    except Exception as error:  # The library's errors share no base class.
        raise refusal("is not complete. Check its arguments, and each \\left and ^.") from error
    for node in root.iter():
        if node.tag == "mi" and re.fullmatch(r"\\[A-Za-z]+", node.text or ""):
            raise refusal(f"uses {node.text}, which is not known. Use standard LaTeX, no macros.")
        if len(node) != _CHILDREN.get(node.tag, len(node)):
            raise refusal("lacks an argument. Give each \\frac two, and each ^ and _ one.")
        node.text = node.text and html.unescape(node.text)
        for name in _NOT_MATHEMATICS:
            node.attrib.pop(name, None)
    root.set("alttext", " ".join(latex.split()))
    return tostring(root, encoding="unicode", short_empty_elements=False)
