// Run notebooks in the Python of a built site, with the packages and start-up file of its kernel.
// Arguments: the site's practice/ folder, a JSON file of notebooks, and the file for the results.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [practice, notebooks, results] = process.argv.slice(2);
const read = (path) => JSON.parse(readFileSync(path, "utf8"));
const plugins = read(join(practice, "jupyter-lite.json"))["jupyter-config-data"].litePluginSettings;
const options = plugins["@jupyterlite/pyodide-kernel-extension:kernel"].loadPyodideOptions;

process.on("uncaughtException", (error) => (console.error(error.message), process.exit(1)));
const { loadPyodide } = await import(pathToFileURL(join(practice, "pyodide", "pyodide.mjs")));
const pyodide = await loadPyodide(options);
const run = pyodide.runPython(`
import json
from pyodide_kernel import ipython_shell as shell
from course_checker.observe import observe

def run(cell):
    result = shell.run_cell(cell, store_history=True)
    return "" if result.success else repr(result.error_before_exec or result.error_in_exec)

def look(probes):
    seen = {probe["name"]: observe(probe, shell.user_ns) for probe in json.loads(probes)}
    shell.reset()
    return json.dumps(seen)

run
`);
const found = {};
for (const [name, { cells, probes }] of Object.entries(read(notebooks))) {
  const errors = [];
  for (const cell of cells) {
    await pyodide.loadPackagesFromImports(cell);
    errors.push(run(cell));
  }
  const seen = JSON.parse(pyodide.globals.get("look")(JSON.stringify(probes)));
  found[name] = { errors: errors.filter(Boolean), seen };
}
writeFileSync(results, JSON.stringify(found));
