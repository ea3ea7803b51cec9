// `node compile.mjs [--keep-sources] PYODIDE OUT ARCHIVE...` writes each archive of Python to OUT
// as bytecode. Bytecode belongs to one version of Python, so Pyodide's own has to make it.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";

const options = { "keep-sources": { type: "boolean" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [folder, out, ...archives] = positionals;
const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide.mjs")));
const pyodide = await loadPyodide({ indexURL: folder + sep });
pyodide.runPython(readFileSync(new URL("archive.py", import.meta.url), "utf8"));
const compileArchive = pyodide.globals.get("compile_archive");

for (const archive of archives) {
  pyodide.FS.writeFile("source.zip", readFileSync(archive));
  compileArchive("source.zip", "compiled.zip", Boolean(values["keep-sources"]));
  writeFileSync(join(out, basename(archive)), pyodide.FS.readFile("compiled.zip"));
}
