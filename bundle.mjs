// Bundles each NAME.entry.js under replhalf_core into replhalf_core/bundles/NAME.js, and the styles
// that it imports into NAME.css. The bundles are committed, so that installing replhalf needs no
// Node.js. With --check it only says if they are stale.

import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

// Safari needs 16.4 for full screen and DecompressionStream, Chrome 111 for color-mix, and Firefox
// 121 for :has. Keep docs/hosting.md in step.
const OLDEST_BROWSERS = ["safari16.4", "ios16.4", "chrome111", "firefox121"];
const [SOURCE, BUNDLES, ENTRY] = ["replhalf_core", "replhalf_core/bundles", ".entry.js"];

process.chdir(fileURLToPath(new URL(".", import.meta.url)));
const read = (path) => readFileSync(path, "utf8");

function fail(reason) {
  console.error(reason);
  process.exit(1);
}

/** The licences of the packages that these files come from. */
function licences(files) {
  const packages = new Set(
    files.flatMap((file) => file.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
  );
  const notices = [...packages].map((folder) => {
    const { name, version } = JSON.parse(read(join(folder, "package.json")));
    const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    return `/*! ${name} ${version}\n\n${read(join(folder, licence)).trim()}\n*/\n`;
  });
  return notices.join("");
}

/** The path and the text of each file that an entry gives. */
function bundle(entry) {
  const { outputFiles, metafile } = buildSync({
    entryPoints: { [basename(entry, ENTRY)]: entry },
    absWorkingDir: process.cwd(),
    outdir: BUNDLES,
    bundle: true,
    minify: true,
    format: "esm",
    charset: "utf8",
    target: OLDEST_BROWSERS,
    loader: { ".woff2": "dataurl", ".woff": "empty", ".ttf": "empty" },
    legalComments: "none",
    metafile: true,
    write: false,
  });
  // Streamlit takes a script of one line for a path, so the first line is needed.
  const header = `/* Made by bundle.mjs from ${basename(entry)}. */\n${licences(Object.keys(metafile.inputs))}`;
  return outputFiles.map(({ path, text }) => [join(BUNDLES, basename(path)), header + text]);
}

const built = new Map();
for (const entry of readdirSync(SOURCE, { recursive: true }).filter((path) =>
  path.endsWith(ENTRY),
)) {
  for (const [path, text] of bundle(join(SOURCE, entry))) {
    if (built.has(path)) fail(`Two entries are named ${basename(entry)}.`);
    built.set(path, text);
  }
}

mkdirSync(BUNDLES, { recursive: true });
const changed = [...built.keys()].filter(
  (path) => !existsSync(path) || read(path) !== built.get(path),
);
const unused = readdirSync(BUNDLES)
  .map((name) => join(BUNDLES, name))
  .filter((path) => !built.has(path));
if (process.argv.includes("--check") && changed.length + unused.length) {
  fail(`Stale: ${[...changed, ...unused].join(", ")}. Run \`make bundles\` and commit the result.`);
}
for (const path of changed) writeFileSync(path, built.get(path));
for (const path of unused) rmSync(path);
