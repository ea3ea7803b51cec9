// Runs Python away from the page, so that the page stays alive whatever the code does.
// It only carries messages: all marking is done by grader.practice.page.
import { loadPyodide } from "./runtime/pyodide.mjs";

const RUNTIME = new URL("runtime/", import.meta.url);
const SIGALRM = 14;
const TICK_MS = 50;
const HEARTBEAT_MS = 1000;
const MAX_MEMORY = 2 ** 30; // as in the grader
const WASM_PAGE = 2 ** 16;
const START = `
import gc, os, sys
from pathlib import Path

gc.set_threshold(100_000)  # new objects between searches for garbage, which are slow here
sys.path.append("/course")
os.environ["MPLBACKEND"] = "agg"
from grader.practice.page import Page

gc.freeze()  # the modules are never garbage
Page(Path("/course/listings.json").read_text(), notify).respond
`;

const ticks = clock();
let pyodide, respond, memoryUsed = 0;

const actions = {
  async start({ downloads }) {
    reportDownloads(downloads);
    limitMemory();
    const bundle = fetch(new URL("course.zip", RUNTIME)).then((reply) => reply.arrayBuffer());
    pyodide = await loadPyodide({
      indexURL: RUNTIME.href,
      packages: ["numpy"],
      env: { PYTHONDONTWRITEBYTECODE: "1", PYTHONHASHSEED: "0" },
      stdout: () => {},
    });
    pyodide.setStdin({ error: true });
    pyodide.unpackArchive(await bundle, "zip", { extractDir: "/course" });
    const notify = (text) => postMessage({ notice: text });
    pyodide.registerJsModule("worker_clock", { run: runClock });
    respond = pyodide.runPython(START, { globals: pyodide.toPy({ notify }) });
  },

  ask({ request }) {
    runClock(true);
    const reply = JSON.parse(respond(JSON.stringify(request)));
    // A worker never gives memory back, so one that has used much is replaced.
    return { reply, needsRestart: memoryUsed > MAX_MEMORY / 2 };
  },

  async load({ libraries }) {
    runClock(true);
    let isLoaded = true;
    const before = Object.keys(pyodide.loadedPackages).length;
    const callbacks = { messageCallback() {}, errorCallback: () => (isLoaded = false) };
    await pyodide.loadPackage(libraries, callbacks).catch(callbacks.errorCallback);
    if (isLoaded) respond(JSON.stringify({ action: "preload", libraries }));
    const isHalfLoaded = !isLoaded && Object.keys(pyodide.loadedPackages).length > before;
    return { isLoaded, needsRestart: isHalfLoaded };
  },
};

onmessage = async ({ data }) => {
  try {
    postMessage({ result: (await actions[data.action](data)) ?? {} });
  } catch (error) {
    postMessage({ failure: String(error) });
  }
};

// Reading the clock slows Python down, so the judge pauses it between calls of a student's code.
function runClock(isRunning) {
  pyodide.setInterruptBuffer(isRunning ? ticks : undefined);
}

// Running Python keeps reading entry 0 of this, and takes any number in it as a signal.
// The heartbeat tells the page that Python can still be interrupted.
function clock() {
  let reads = 0;
  let nextTick = 0;
  let nextHeartbeat = 0;
  return {
    get 0() {
      if (++reads % 8) return 0; // reading the time is slow
      const now = performance.now();
      if (now < nextTick) return 0;
      nextTick = now + TICK_MS;
      if (now > nextHeartbeat) {
        nextHeartbeat = now + HEARTBEAT_MS;
        postMessage({ heartbeat: true });
      }
      return SIGALRM;
    },
    set 0(_) {},
  };
}

// Beyond the limit Python gets a MemoryError, well before the browser would close the tab.
function limitMemory() {
  const grow = WebAssembly.Memory.prototype.grow;
  WebAssembly.Memory.prototype.grow = function (pages) {
    const wanted = this.buffer.byteLength + Number(pages) * WASM_PAGE;
    if (wanted > MAX_MEMORY) throw new RangeError("Out of memory");
    memoryUsed = wanted;
    return grow.call(this, pages);
  };
}

// Pyodide reports neither the progress nor the failure of its downloads, so watch them here.
function reportDownloads(sizes) {
  const total = Object.values(sizes).reduce((sum, size) => sum + size);
  const plainFetch = fetch;
  let received = 0;

  async function count(name, replying) {
    try {
      const reply = (await replying).clone();
      if (!reply.ok) throw new Error(`status ${reply.status}`);
      const reader = reply.body.getReader();
      for (let part = await reader.read(); !part.done; part = await reader.read()) {
        received += part.value.length;
        postMessage({ downloaded: received / total });
      }
    } catch (error) {
      postMessage({ failure: `${name} could not be downloaded (${error.message}).` });
    }
  }

  self.fetch = (address, options) => {
    const name = String(address).split("/").pop();
    const replying = plainFetch(address, options);
    if (name in sizes) count(name, replying);
    return replying;
  };
}
