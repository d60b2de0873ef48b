"""Markdown with mathematics, images and notes, as tokens that know their line in the file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from inspect import cleandoc

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from replhalf_core.features.talk.computing import notes
from replhalf_core.features.talk.computing.mistakes import TalkError
from replhalf_core.features.talk.computing.notes import NOTE, NOTES_FOLLOW, line_text

#: A token whose content is HTML already.
FINISHED = "finished"

_DEEPEST_LIST = 20
_DEEPEST_NOTE = 5
# Word processors, and Option-Space on a Mac, put a no-break space after a # or a dash.
_SPACES_ROUND_A_MARK = re.compile(r"^[ \t\xa0]*(?:#{1,6}|-+|[*+>]|\d+[.)])[ \xa0]+", re.M)
_NAME_WITH_SPACES = re.compile(r"!\[([^\[\]\n]*)\]\( *([^<>\[\]\n\"]{1,255}?\.[A-Za-z]{3,4}) *\)")
_ENDS_A_FORMULA = re.compile(r"-{3,}\s*$|#{1,6} |```|<!--")
_INLINE_FORMULA = re.compile(r"(?<!\\)\$(?=\S)[^$]*[^\s$\\]\$(?!\d)")
_BORDER = re.compile(r"(?<!\\)\|")
#: Stands for a | in a formula while a table's row is cut into cells.
_BAR = "\ufdd0"


def _too_deep(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Past its own limit, markdown-it would drop the rest of the file."""
    if state.level > 2 * _DEEPEST_LIST:
        problem = f"lists and quotations nest at most {_DEEPEST_LIST} deep. Indent this line less."
        raise TalkError(state.env["above"] + first + 1, problem)
    return False


def _display_formula(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """$$ … $$ on lines of its own. It may hold blank lines, but ends within its slide."""
    if not line_text(state, first).startswith("$$"):
        return False
    lines = [line_text(state, first)[2:]]
    while "$$" not in lines[-1]:
        line = first + len(lines)
        if line >= last or _ENDS_A_FORMULA.match(line_text(state, line)):
            return False
        lines.append(line_text(state, line))
    latex, _, rest = "\n".join(lines).partition("$$")
    if rest.strip() or not latex.strip():
        return False
    if silent:  # A paragraph asks whether it ends here. It may have opened a formula itself.
        return state.src.count("$$", state.bMarks[state.line], state.bMarks[first]) % 2 == 0
    token = state.push("math_block", "math", 0)
    state.line = first + len(lines)
    token.content, token.map = latex, [first, state.line]
    return True


def cells_of(row: str) -> list[str]:
    return _BORDER.split(row.strip().removeprefix("|").removesuffix("|"))


def _with_bars_hidden(row: str, columns: int) -> str:
    """A | between two $ stays a border if the row needs it: those may be two prices."""
    bar = r"\|" if len(cells_of(row)) > columns else r"(?<=\\)\|"
    return _INLINE_FORMULA.sub(lambda formula: re.sub(bar, _BAR, formula[0]), row)


def _table(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    # A line with a | in it, just above the --- that ends its slide, is not a table's head.
    rule = line_text(state, first + 1) if first + 1 < last else ""
    if "|" not in rule or rule.strip("|:- \t"):
        return False
    lines = range(first + 1, first + 1 if silent else last)
    end = next((line for line in lines if "|" not in line_text(state, line)), lines.stop)
    source, columns, count = state.src, len(cells_of(rule)), len(state.tokens)
    start, stop = state.bMarks[first], state.eMarks[end - 1]
    rows = [_with_bars_hidden(row, columns) for row in source[start:stop].split("\n")]
    state.src = source[:start] + "\n".join(rows) + source[stop:]
    is_table = table(state, first, last, silent)
    for token in state.tokens[count:]:
        token.content = token.content.replace(_BAR, "|")
        if token.type == "tr_open" and token.map:
            token.meta["dropped"] = "".join(cells_of(line_text(state, token.map[0]))[columns:])
    state.src = source
    return is_table


def _image_with_spaces(state: StateInline, silent: bool) -> bool:
    found = _NAME_WITH_SPACES.match(state.src, state.pos, state.posMax)
    if found and not silent:
        token = state.push("image", "img", 0)
        token.attrs = {"src": found[2], "alt": ""}
        token.children = [Token("text", "", 0, content=found[1])]
    state.pos = found.end() if found else state.pos
    return bool(found)


@cache
def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"html": False, "maxNesting": 2 * _DEEPEST_LIST + 10})
    # Without underlined headings, a --- always ends a slide, even straight after a line of text.
    # Without the joining of text, an escaped character can be told from a plain one.
    markdown.enable("table").disable(["lheading", "text_join"]).use(front_matter_plugin)
    markdown.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    blocks, interrupted = markdown.block.ruler, ["paragraph", "reference", "blockquote", "list"]
    blocks.at("table", _table, {"alt": interrupted[:2]})
    blocks.at("math_block", _display_formula, {"alt": interrupted[:1]})
    blocks.before("table", "too_deep", _too_deep)
    for rule in (notes.tagged_block, notes.fenced_block, notes.labelled_block):
        blocks.before("table", rule.__name__, rule, {"alt": interrupted})
    markdown.inline.ruler.before("autolink", NOTE, notes.tagged_inline)
    markdown.inline.ruler.after("image", "image_with_spaces", _image_with_spaces)
    for unseen in (NOTE, NOTES_FOLLOW):
        markdown.add_render_rule(unseen, lambda *_: "")
    markdown.add_render_rule("text_special", lambda renderer, *place: renderer.text(*place))
    markdown.add_render_rule(FINISHED, lambda _, tokens, at, *__: tokens[at].content)
    return markdown


def tokens_of(text: str, above: int = 0, depth: int = 0) -> list[Token]:
    """`above` is the number of the file's lines before the text. A note is read too."""
    text = _SPACES_ROUND_A_MARK.sub(lambda mark: mark[0].replace("\xa0", " "), text)
    tokens, line = _markdown().parse(text, {"above": above}), above + 1
    for token in tokens:
        token.meta["line"] = line = above + token.map[0] + 1 if token.map else line
        for child in token.children or []:
            child.meta["line"] = line
            line += child.type.endswith("break") + child.content.count("\n")
    for note in (token for token in within(tokens) if token.type == NOTE):
        if depth == _DEEPEST_NOTE:
            raise TalkError(line_of(note), "this note is inside too many others. Close those.")
        skipped = note.content.count("\n", 0, len(note.content) - len(note.content.lstrip()))
        # After a blank line, a --- is no front matter.
        words = "\n" + cleandoc(note.content).strip()
        note.meta["tokens"] = tokens_of(words, line_of(note) + skipped - 2, depth + 1)
    return tokens


def line_of(token: Token) -> int:
    return int(token.meta["line"])


def is_formula(token: Token) -> bool:
    return token.type.startswith("math_")


def within(tokens: Iterable[Token]) -> Iterator[Token]:
    """The tokens, and those within their paragraphs."""
    for token in tokens:
        yield token
        if token.type == "inline":
            yield from token.children or []


def everything_in(tokens: Iterable[Token]) -> Iterator[Token]:
    """Those within notes too."""
    for token in within(tokens):
        yield token
        yield from everything_in(token.meta.get("tokens", ()))


def lines_of(paragraph: Token) -> list[list[Token]]:
    """Its tokens, line by line. Each line but the last ends in its break."""
    lines: list[list[Token]] = [[]]
    for token in paragraph.children or []:
        lines[-1].append(token)
        if token.type.endswith("break"):
            lines.append([])
    return [line for line in lines if line]


def rendered(tokens: Sequence[Token]) -> str:
    html: str = _markdown().renderer.render(tokens, _markdown().options, {})
    return html


def words_of(tokens: Sequence[Token]) -> str:
    """As plain text, with formulas as they were typed."""
    kinds = ("text", "text_special", "code_inline", "math_inline", "softbreak")
    shown = (token for token in within(tokens) if token.type in kinds)
    parts = (" " if token.type == "softbreak" else token.content for token in shown)
    return " ".join("".join(parts).split())
