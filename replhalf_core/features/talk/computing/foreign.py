"""Settings of Marp, Slidev, Quarto and reveal.js. A talk may come from one of those."""

import re
from collections.abc import Iterable

_MARP = """
    marp theme style headingDivider lang size math paginate header footer class color transition
    backgroundColor backgroundImage backgroundPosition backgroundRepeat backgroundSize
"""
_SLIDEV = """
    addons aspectRatio background browserExporter canvasWidth clicks clicksStart codeCopy
    colorSchema comark contextMenu css defaults disabled download dragPos drawings duration export
    exportFilename favicon fonts hide hideInToc highlighter htmlAttrs image info layout layoutClass
    level lineNumbers mdc monaco plantUmlServer preload presenter record remoteAssets routeAlias
    routerMode selectable seoMeta src themeConfig timer titleTemplate twoslash wakeLock zoom
"""
_QUARTO = """
    abstract affiliation aspectratio auto-stretch bibliography categories center chalkboard
    code-line-numbers colortheme controls copyright csl date date-format description doi editor
    embed-resources engine execute filters fontsize fonttheme format from header-includes height
    highlight-style html-math-method include-after-body include-in-header incremental institute
    jupyter keywords knitr license logo margin menu navigation-mode number-sections output params
    preview-links progress resources revealjs-plugins scrollable self-contained show-notes
    slide-level slide-number smaller title-slide-attributes toc toc-depth toc-title
    transition-speed width
"""
NAMES = frozenset((_MARP + _SLIDEV + _QUARTO).split())
_DIRECTIVE = re.compile(rf"_?({'|'.join(_MARP.split())}):.*|(\.slide|\.element):.*|(fit)")


def directives_in(comment: str) -> list[str]:
    """The names that a comment sets, if it holds nothing else."""
    lines = [_DIRECTIVE.fullmatch(line.strip()) for line in comment.strip().split("\n")]
    return ["".join(line.groups("")) for line in lines if line] if all(lines) else []


def ignoring(names: Iterable[str]) -> str:
    listed = ", ".join(dict.fromkeys(name[:40] for name in names))
    return f"these settings of other slide programs are ignored: {listed}. You can delete them."
