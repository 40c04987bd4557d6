// The conversation with one endpoint: answers go out in the background, and tasks come in ahead of
// need. An answer leaves the outbox only when the server has said what became of it.

import { preload } from "./pictures.js";
import { Shelf } from "./storage.js";

const page = document.querySelector("#work").dataset;
const MOST_HELD = 20; // the server's limit
const QUICK = 150; // ms an answer, assumed of a worker until their own pace is known
const SLOW = 5000; // ms without a reply, after which the worker is told
const LONGEST_PAUSE = 300_000;

export class Feed {
  reply = null; // the server's latest
  fields = {}; // sent with every request
  #url;
  #fewest;
  #onStatus;
  #outbox;
  #tasks = [];
  #done = new Set();
  #stored = new Set();
  #running = null;
  #again = false;
  #dropped = false; // a network that has done so once is likely to again
  #failing = false;
  #onTask = null;
  #asked = 0; // tasks, in the latest request
  #trips = []; // how long the latest requests took
  #paces = [QUICK]; // and the latest answers

  // It holds the `fewest` tasks, and more while the network is slow for the worker's pace.
  constructor(url, fewest, onStatus) {
    this.#url = url;
    this.#fewest = fewest;
    this.#onStatus = onStatus;
    this.#outbox = new Shelf(`${page.name} ${url}`);
    // Kept answers are sent only if the worker comes back, which one who has finished would not.
    addEventListener("beforeunload", (event) => {
      if (this.#failing && this.#outbox.values().length) event.preventDefault();
    });
  }

  get next() {
    return this.#tasks.find((task) => !this.#done.has(task.lease));
  }

  get answered() {
    return this.reply.answered + this.#outbox.values().filter((one) => !one.skip && !this.#stored.has(one.lease)).length;
  }

  // A reply's tasks must last from its request until the next reply, which is two round trips.
  // An image takes a third, and a fourth if it is on another site.
  get #want() {
    if (this.#dropped) return MOST_HELD;
    const trips = this.#tasks.some((task) => task.image) ? 4 : 2;
    const used = (trips * Math.max(0, ...this.#trips)) / Math.max(1, Math.min(...this.#paces));
    return Math.min(MOST_HELD, Math.max(this.#fewest, Math.ceil(used) + 2));
  }

  // Asks for more tasks in the background, if the last request showed that it asked for too few.
  stock() {
    if (this.#want > this.#asked) this.sync();
  }

  // Resolves once there is a task to show, or the server has all answers and still gives none.
  refill() {
    return Promise.race([this.sync(), new Promise((resolve) => (this.#onTask = resolve))]);
  }

  answer(answer) {
    if (answer.ms !== undefined) this.#paces = [...this.#paces.slice(-4), answer.ms];
    this.#done.add(answer.lease);
    this.#outbox.set(answer.lease, answer);
    // The next task is drawn first: starting a request takes a few milliseconds.
    return new Promise((resolve) => setTimeout(resolve)).then(() => this.sync());
  }

  // Resolves once the server has all that has been given so far, however long that takes.
  sync() {
    this.#again = true;
    return (this.#running ??= this.#drain());
  }

  async #drain() {
    let pause = 500;
    while (this.#again) {
      this.#again = false;
      const slow = setTimeout(this.#onStatus, SLOW, "slow");
      const { trouble, wait } = await this.#exchange();
      clearTimeout(slow);
      this.#onStatus(trouble);
      this.#failing = Boolean(trouble) && trouble !== "signed-out"; // which is cured by leaving
      if (trouble) {
        this.#again = true;
        // The jitter keeps a crowd that was turned away together from coming back together.
        if (trouble !== "busy") await rest(pause);
        else await new Promise((resolve) => setTimeout(resolve, Math.max(wait, pause) * (1 + Math.random() / 4)));
        pause = Math.min(2 * pause, 8000);
      }
    }
    this.#running = null;
  }

  async #exchange() {
    const answers = this.#outbox.values();
    const started = performance.now();
    let response, reply;
    this.#asked = this.#want;
    try {
      response = await fetch(this.#url, {
        method: "POST",
        headers: {
          "Content-Type": "application/json",
          "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "",
          "X-Page-Language": document.documentElement.lang,
          "X-Page-User": page.user,
        },
        body: JSON.stringify({ ...this.fields, answers, want: this.#asked }),
        signal: AbortSignal.timeout(30_000),
      });
      if ([429, 503].includes(response.status)) return { trouble: "busy", wait: retryAfter(response.headers) };
      reply = await response.json();
    } catch {
      this.#dropped = true;
      return { trouble: "offline" };
    }
    if (!reply.refused) return { trouble: [401, 403].includes(response.status) ? "signed-out" : "offline" };
    this.#trips = [...this.#trips.slice(-2), performance.now() - started];
    for (const answer of answers) {
      this.#done.add(answer.lease);
      this.#stored.add(answer.lease);
      // A revision made meanwhile has yet to be sent.
      if (this.#outbox.get(answer.lease) === answer) this.#outbox.delete(answer.lease);
    }
    if (reply.refused.length) this.#onStatus("refused", reply.refused[0].reason);
    if (response.ok) [this.reply, this.#tasks] = [reply, reply.tasks];
    else this.#again = true;
    preload(this.#tasks);
    if (this.next) this.#onTask?.();
    return {};
  }
}

// The header gives seconds or a date. A date is read against the server's clock, as ours may be off.
function retryAfter(headers) {
  const given = headers.get("Retry-After") ?? "";
  const ms = /^\d+$/.test(given) ? 1000 * given : Date.parse(given) - Date.parse(headers.get("Date"));
  return Math.min(ms || 0, LONGEST_PAUSE);
}

// Waits, but not past the network's return.
export function rest(ms) {
  return new Promise((resolve) => {
    const wake = () => {
      removeEventListener("online", wake);
      resolve();
    };
    setTimeout(wake, ms);
    addEventListener("online", wake);
  });
}
