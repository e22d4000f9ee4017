// The Web Worker. With no static import, it also loads where a page omits `{ type: "module" }`.
// It listens at once, so commands that arrive before the module wait, in order.

const loading = Promise.all([import("./binding.js"), fetch("cellcity.wasm")]).then(
  async ([{ WasmWorker }, response]) => {
    if (!response.ok) throw new Error(`cannot load ${response.url}: HTTP ${response.status}`);
    return WasmWorker.load(await response.arrayBuffer());
  },
);

/** @param {MessageEvent} event */
async function answer({ data }) {
  const reply = (await loading).send(data);
  // The contract's `table` has no reply. Only a session, which numbers its requests, gets the ack.
  if (reply.type === "ack" && reply.requestId === undefined) return;
  const transfer = reply.type === "done" ? [reply.results, reply.bands] : [];
  if (reply.type !== "rejected" && reply.observed) transfer.push(reply.observed.bytes);
  self.postMessage(reply, { transfer });
}

// A rejected promise would never reach the page, but a reported error fires `Worker.onerror`.
loading.catch(reportError);
self.addEventListener("message", (event) => answer(event).catch(reportError));
