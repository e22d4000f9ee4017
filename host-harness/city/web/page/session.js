// A Web Worker behind the contract's session adapter: one reply for each numbered request.

/** @import { Accepted, Command, Rejected, Reply } from "../worker/protocol.js" */

/** @typedef {<C extends Command>(command: C) => Promise<Accepted<C["type"]>>} Send */

export class RejectedError extends Error {
  /** @param {Rejected} reply */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

export class Session {
  #worker;
  /** @type {Map<unknown, { resolve: (reply: Reply) => void, reject: (error: Error) => void }>} */
  #waiting = new Map();
  #requests = 0;
  #evictionsAtLastBatch = 0;
  #onEviction;
  /** @type {Error | undefined} */
  #failure;

  /**
   * @param {string} name
   * @param {() => void} onEviction Called for each batch whose `evict` is above the previous batch's.
   */
  constructor(name, onEviction) {
    this.#onEviction = onEviction;
    const script = new URL("../worker/worker.js", import.meta.url);
    this.#worker = new Worker(script, { type: "module", name });
    this.#worker.addEventListener("message", ({ data }) => this.#receive(data));
    this.#worker.addEventListener("error", (event) => {
      event.preventDefault();
      this.#failure = new Error(`The worker cannot run: ${event.message ?? `no ${script}`}`);
      for (const { reject } of this.#waiting.values()) reject(this.#failure);
      this.#waiting.clear();
    });
  }

  /**
   * Transfers the command's buffers. A rejection is thrown as `RejectedError`.
   * @template {Command} C
   * @param {C} command
   */
  send = async (command) => {
    if (this.#failure) throw this.#failure;
    const requestId = this.#requests++;
    const transfer = Object.values(command).filter((value) => value instanceof ArrayBuffer);
    /** @type {Reply} */
    const reply = await new Promise((resolve, reject) => {
      this.#waiting.set(requestId, { resolve, reject });
      this.#worker.postMessage({ ...command, requestId }, transfer);
    });
    if (reply.type === "rejected") throw new RejectedError(reply);
    return /** @type {Accepted<C["type"]>} */ (reply);
  };

  /** @param {Reply} reply */
  #receive(reply) {
    this.#waiting.get(reply.requestId)?.resolve(reply);
    this.#waiting.delete(reply.requestId);
    if (reply.type === "ready") this.#evictionsAtLastBatch = 0;
    if (reply.type !== "done") return;
    if (reply.evict > this.#evictionsAtLastBatch) this.#onEviction();
    this.#evictionsAtLastBatch = reply.evict;
  }
}

/** A session whose users take turns, since each needs the worker for several commands. */
export class SessionQueue {
  #session;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /**
   * @template T
   * @param {(send: Send) => Promise<T>} work
   */
  enqueue(work) {
    const result = this.#queue.then(() => work(this.#session.send));
    this.#queue = result.catch(() => {});
    return result;
  }
}
