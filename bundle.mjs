// Bundles each NAME.entry.js under replhalf_core into replhalf_core/bundles/NAME.js. The bundles are
// committed, so that installing replhalf needs no Node.js. With --check it only says if they are stale.

import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const OLDEST_BROWSERS = ["safari15.4", "ios15.4", "chrome108", "firefox121"];
const [SOURCE, BUNDLES, ENTRY] = ["replhalf_core", "replhalf_core/bundles", ".entry.js"];

process.chdir(fileURLToPath(new URL(".", import.meta.url)));
const read = (path) => readFileSync(path, "utf8");

function fail(reason) {
  console.error(reason);
  process.exit(1);
}

/** The licences of the packages that these files come from. */
function licences(files) {
  const packages = new Set(files.flatMap((file) => file.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const notices = [...packages].map((folder) => {
    const { name, version } = JSON.parse(read(join(folder, "package.json")));
    return `/*! ${name} ${version}\n\n${read(join(folder, "LICENSE")).trim()}\n*/\n`;
  });
  return notices.join("");
}

function bundle(entry) {
  const { outputFiles, metafile } = buildSync({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    format: "esm",
    charset: "utf8",
    target: OLDEST_BROWSERS,
    legalComments: "none",
    metafile: true,
    write: false,
  });
  const [{ text }] = outputFiles;
  // esbuild cannot rewrite one, and lets it through to fail in the browser.
  const lookbehind = text.match(/\(\?<[=!].{0,20}/);
  if (lookbehind) fail(`${entry} holds the lookbehind ${lookbehind[0]}, which stops Safari before 16.4.`);
  // Streamlit takes a script of one line for a path, so the first line is needed.
  return `// Made by bundle.mjs from ${basename(entry)}.\n${licences(Object.keys(metafile.inputs))}${text}`;
}

const built = new Map();
for (const entry of readdirSync(SOURCE, { recursive: true }).filter((path) => path.endsWith(ENTRY))) {
  const path = join(BUNDLES, `${basename(entry, ENTRY)}.js`);
  if (built.has(path)) fail(`Two entries are named ${basename(entry)}.`);
  built.set(path, bundle(join(SOURCE, entry)));
}

mkdirSync(BUNDLES, { recursive: true });
const changed = [...built.keys()].filter((path) => !existsSync(path) || read(path) !== built.get(path));
const unused = readdirSync(BUNDLES).map((name) => join(BUNDLES, name)).filter((path) => !built.has(path));
if (process.argv.includes("--check") && changed.length + unused.length) {
  fail(`Stale: ${[...changed, ...unused].join(", ")}. Run \`make bundles\` and commit the result.`);
}
for (const path of changed) writeFileSync(path, built.get(path));
for (const path of unused) rmSync(path);
