// Calls to Python, one at a time. Nothing is downloaded until the first.
const CHECKER = new URL("../checker/", import.meta.url);
const SECONDS_TO_START = 180;
const SECONDS_TO_ANSWER = 30;

export const NOT_LOADED =
  location.protocol === "file:"
    ? "The checker cannot load from a file. Serve the book with: lsqlab book --serve."
    : "The checker could not be loaded. Check your connection and try again.";

export class TooSlow extends Error {}

class Python {
  #worker = null;
  #queue = Promise.resolve();
  running = false;

  constructor(name) {
    this.name = name;
  }

  // `request` may be a function, called when its turn comes; if it gives nothing, nothing is asked.
  ask(request, seconds = SECONDS_TO_ANSWER) {
    const reply = this.#queue.then(async () => {
      if (!this.running) await this.#start();
      const message = typeof request === "function" ? request() : request;
      if (!message) return null;
      this.#worker.postMessage(message);
      const answer = await this.#reply(seconds);
      if (answer.error) throw new Error(answer.error);
      return answer;
    });
    this.#queue = reply.catch(() => {});
    return reply;
  }

  // Start loading ahead of need. A failure is reported by the call that needs it.
  wake() {
    this.ask(() => null).catch(() => {});
  }

  async #start() {
    try {
      this.#worker = new Worker(new URL("worker.js", CHECKER), { type: "module", name: this.name });
      await this.#reply(SECONDS_TO_START);
      this.running = true;
    } catch (cause) {
      throw new Error(NOT_LOADED, { cause });
    }
  }

  // A worker that crashes or runs away is ended, and the next call starts another.
  async #reply(seconds) {
    let timer;
    try {
      return await new Promise((resolve, reject) => {
        const crashed = (cause) => reject(new Error("The checker failed on this input.", { cause }));
        timer = setTimeout(() => reject(new TooSlow("That took too long, and was stopped.")), 1000 * seconds);
        this.#worker.onmessage = ({ data }) => (data.crash ? crashed(data.crash) : resolve(data));
        this.#worker.onerror = crashed;
      });
    } catch (error) {
      this.#worker.terminate();
      this.running = false;
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }
}

// Students' code gets a worker apart, so that it cannot hold up or upset the checking of algebra.
export const plainPython = new Python("plain");
export const numpyPython = new Python("numpy");

export async function fetchBundle(id, revision) {
  const response = await fetch(new URL(`exercises/${id}.json?${revision}`, CHECKER)).catch(() => null);
  if (!response?.ok) throw new Error(NOT_LOADED);
  return response.text();
}
