// Loads the page's modules, or says why it cannot. It is no module itself, so it runs from a file too.

{
  /** @param {string} text */
  const say = (text) => document.querySelector("#loading")?.replaceChildren(text);

  /** @param {string} cause */
  const fail = (cause) => {
    say(`The lab cannot start. ${cause}`);
    document.body.dataset.state = "failed";
  };

  /** A browser's own error names the first module, whichever one is missing. */
  const missingScript = () =>
    /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("resource")).find(
      ({ name, responseStatus }) => name.endsWith(".js") && responseStatus >= 400,
    );

  if (location.protocol === "file:") {
    fail("Serve the folder over HTTP: a browser runs no workers from a file.");
  } else {
    say("Checking the city and the worker against the record…");
    import("./main.js").catch((error) => {
      const missing = missingScript();
      fail(missing ? `Cannot load ${missing.name}: HTTP ${missing.responseStatus}.` : `${error}`);
    });
  }
}
