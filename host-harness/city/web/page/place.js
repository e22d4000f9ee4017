// Where the page opens. It has no height until its data has come, which is too late for the
// browser's own scrolling to a link's target, or back to where a reload began.

const key = () => `place in ${location.pathname}${location.hash}`;

/** Call it once, when the sections have their contents. */
export function restorePlace() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const kept = navigation?.type === "navigate" ? undefined : withStorage((s) => s.getItem(key()));
  /** @type {{ id: string, top?: number }} */
  const { id, top = 0 } = kept ? JSON.parse(kept) : { id: location.hash.slice(1) };
  const section = document.getElementById(id);
  const readerHasScrolled = scrollY > 0;
  if (section && !readerHasScrolled) {
    scrollBy({ top: section.getBoundingClientRect().top - top, behavior: "instant" });
  }
  leaveScrollingToBrowser();
  addEventListener("pageshow", leaveScrollingToBrowser);
  addEventListener("popstate", leaveScrollingToBrowser);
  addEventListener("pagehide", keepPlace);
}

/** While the page is open, Back and Forward need no help. */
function leaveScrollingToBrowser() {
  history.scrollRestoration = "auto";
}

function keepPlace() {
  history.scrollRestoration = "manual";
  const places = Array.from(document.querySelectorAll("main > section"), (section) => ({
    id: section.id,
    top: section.getBoundingClientRect().top,
  }));
  const place = places.findLast(({ top }) => top <= 1) ?? places[0];
  withStorage((storage) => storage.setItem(key(), JSON.stringify(place)));
}

/**
 * A browser that blocks cookies throws at any use of storage. The link's target must then do.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}
