// node compile.mjs PYODIDE_FOLDER ARCHIVE: runs compile.py in Pyodide, on the current folder.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [home, archive] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(home, "pyodide.mjs")));
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/out", process.cwd());
try {
  pyodide.runPython(readFileSync(new URL("compile.py", import.meta.url), "utf8").concat(
    `\npack(${JSON.stringify(archive)})`,
  ));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
