// Start the kernel as a browser does, and compile each module that it has imported.
// In the working folder, this reads package/ (Pyodide) and packages.zip, and writes compiled.zip.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

process.on("uncaughtException", (error) => (console.error(error.message), process.exit(1)));
const { loadPyodide } = await import(pathToFileURL("package/pyodide.mjs"));
const pyodide = await loadPyodide();
const packages = pyodide.runPython("import site; site.getsitepackages()[0]");
pyodide.unpackArchive(new Uint8Array(readFileSync("packages.zip")), "zip", { extractDir: packages });
pyodide.runPython(`
import marshal, sys, zipfile
from importlib.util import MAGIC_NUMBER
from pathlib import Path

import piplite, pyodide_kernel
sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__  # which the kernel has taken
import anywidget, gzip, hmac, ipython_pygments_lexers, numpy.random, stack_data, tomllib
import IPython.display
pyodide_kernel.ipython_shell.run_cell('1 / 0')

UNCHECKED = (1).to_bytes(4, "little") + bytes(8)  # used whatever the date of the source
[library] = [zipfile.ZipFile(path) for path in sys.path if zipfile.is_zipfile(path)]
paths = {str(getattr(module, "__file__", "")) for module in list(sys.modules.values())}
with zipfile.ZipFile("/compiled.zip", "w") as compiled:
    for path in sorted(path for path in paths if path.endswith(".py")):
        name = path.removeprefix(library.filename + "/").removeprefix("${packages}/")
        source = library.read(name) if name in library.NameToInfo else Path(path).read_bytes()
        code = compile(source, path, "exec", dont_inherit=True)
        compiled.writestr(name, MAGIC_NUMBER + UNCHECKED + marshal.dumps(code))
`);
writeFileSync("compiled.zip", pyodide.FS.readFile("/compiled.zip"));
