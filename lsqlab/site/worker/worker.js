// Runs lsqlab.site.bridge under Pyodide, off the page's thread. A worker named "numpy" has NumPy too.
import { home } from "./runtime.js";

async function download(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response.arrayBuffer();
}

async function start() {
  const indexURL = new URL(home, import.meta.url).href;
  const [pyodide, ...archives] = await Promise.all([
    import(`${indexURL}pyodide.mjs`).then(({ loadPyodide }) =>
      loadPyodide({ indexURL, packageBaseUrl: indexURL, stdout() {}, stderr() {} }),
    ),
    ...(self.name === "numpy" ? ["lsqlab.zip", "numpy.zip"] : ["lsqlab.zip"]).map(download),
  ]);
  for (const archive of archives) pyodide.unpackArchive(archive, "zip");
  if (self.name === "numpy") pyodide.runPython("import numpy");
  const bridge = pyodide.pyimport("lsqlab.site.bridge");
  self.onmessage = ({ data }) => {
    try {
      self.postMessage(JSON.parse(bridge.respond(JSON.stringify(data))));
    } catch (error) {
      self.postMessage({ crash: error.message });
    }
  };
}

// When its WebAssembly cannot be fetched, Pyodide only logs this warning, and then waits for ever.
const { warn } = console;
console.warn = (message, ...rest) => {
  if (message === "wasm instantiation failed!") self.postMessage({ crash: message });
  warn(message, ...rest);
};

start().then(
  () => self.postMessage({}),
  (error) => self.postMessage({ crash: error.message }),
);
