// KaTeX, for formulas.py. It runs while a page is built, so the page holds only the result.
import katex from "katex";
import "katex/dist/katex.css";

// Talk files may use these, which KaTeX lacks or would turn into links.
const MACROS = {
  "\\mbox": "\\text",
  "\\strut": "\\mathstrut",
  "\\dprime": "\\prime\\prime",
  "\\idotsint": "\\int\\cdots\\int",
  ...Object.fromEntries(
    ["href", "style", "class"].map((name) => [`\\${name}`, "\\@secondoftwo{#1}{#2}"]),
  ),
  ...Object.fromEntries(
    ["matrix", "pmatrix", "cases"].map((name) => [`\\${name}`, `\\begin{${name}}#1\\end{${name}}`]),
  ),
};

/** @param {{command: string}} context */
function refuse({ command }) {
  if (command) throw new Error(`${command} is not mathematics`);
  return false;
}

/**
 * @param {string} latex
 * @param {boolean} displayMode
 */
function typeset(latex, displayMode) {
  try {
    return {
      html: katex.renderToString(latex, {
        displayMode,
        macros: { ...MACROS },
        strict: "ignore",
        trust: refuse,
        maxSize: 20,
      }),
    };
  } catch (error) {
    const { rawMessage, message } = /** @type {{rawMessage?: string, message?: string}} */ (
      error ?? {}
    );
    return { problem: rawMessage ?? message ?? "It is too large" };
  }
}

Object.assign(globalThis, { typeset });
