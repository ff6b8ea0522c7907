import { get, readEventBatches, request, sleep, url } from "../lib/api.js";
import { isActive } from "./status.js";

const RETRY_MILLISECONDS = 2000;

/**
 * Keeps a run's result, its newest events and their `descriptions` (by `seq`) up to date.
 * It emits `result`, `events` and `connection`.
 */
export class RunFeed extends EventTarget {
  isConnected = true;
  #isStale = false;
  #isRefreshing = false;
  #wake = () => {};

  static async open(name, signal) {
    return new RunFeed(await get(url`/v1/runs/${name}/log`, { describe: true }, signal), signal);
  }

  constructor({ result, events, descriptions }, signal) {
    super();
    this.result = result;
    this.events = events;
    this.descriptions = descriptions;
    this.signal = signal;
    this.path = url`/v1/runs/${result.run_id}`;
  }

  get hasEarlier() {
    return this.events[0].seq > 1;
  }

  async loadEarlier() {
    const before = this.events[0].seq;
    const query = { before, limit: 1000, describe: true };
    const { events, descriptions } = await get(`${this.path}/log`, query, this.signal);
    if (before !== this.events[0].seq) return;
    this.events = events.concat(this.events);
    Object.assign(this.descriptions, descriptions);
    this.#emit("events");
  }

  /** Posts to one of the run's routes, starts a refresh, and returns the response's JSON. */
  async post(route, body) {
    const response = await request("POST", `${this.path}/${route}`, { body });
    this.#wake();
    this.#refresh();
    return response.json();
  }

  /**
   * Follows the run until the signal. The stream ends whenever the run stops or waits, and is opened again from the
   * last event, so that none is lost or doubled.
   */
  async follow() {
    if (this.result.status !== "done") this.#refresh();
    while (!this.signal.aborted) {
      if (!document.hidden) await this.#readStream();
      // A hidden tab has no stream, but must learn that it is time to call the user back.
      else if (isActive(this.result) || this.result.status === "waiting") this.#refresh();
      const woken = new Promise((resolve) => {
        this.#wake = resolve;
      });
      await Promise.race([sleep(RETRY_MILLISECONDS), woken]);
    }
  }

  async #readStream() {
    // A browser opens only six connections to a host, so a hidden tab gives up its own.
    const stream = new AbortController();
    const signal = AbortSignal.any([this.signal, stream.signal]);
    document.addEventListener("visibilitychange", () => stream.abort(), { signal });
    try {
      const headers = { "Last-Event-ID": this.events.at(-1).seq };
      const response = await request("GET", `${this.path}/events`, { query: { describe: true }, headers, signal });
      this.#setConnected(true);
      for await (const batch of readEventBatches(response)) {
        for (const { event, descriptions } of batch) {
          this.events.push(event);
          this.descriptions[event.seq] = descriptions;
        }
        this.#emit("events");
        this.#refresh();
      }
      // A process that died has left no event.
      if (isActive(this.result)) this.#refresh();
    } catch {
      if (!signal.aborted) this.#setConnected(false);
    }
    stream.abort();
  }

  /** Fetches the result. The server may have to replay the run for it, so a slow answer is asked for less often. */
  async #refresh() {
    this.#isStale = true;
    if (this.#isRefreshing) return;
    this.#isRefreshing = true;
    while (this.#isStale && !this.signal.aborted) {
      const started = performance.now();
      this.#isStale = false;
      const result = await get(this.path, {}, this.signal).catch(() => null);
      if (result) {
        this.result = result;
        this.#emit("result");
        await sleep(200 + performance.now() - started);
      } else {
        this.#isStale = true;
        await sleep(RETRY_MILLISECONDS);
      }
    }
    this.#isRefreshing = false;
  }

  #setConnected(isConnected) {
    this.isConnected = isConnected;
    this.#emit("connection");
  }

  #emit(name) {
    this.dispatchEvent(new Event(name));
  }

  /**
   * Keeps an element filled with `draw(result)`, and returns it. It is drawn again only when `keyOf(result)` changes,
   * so that what a person has unfolded or typed stays.
   */
  bind(element, keyOf, draw) {
    let drawnKey;
    const update = async () => {
      const key = JSON.stringify(keyOf(this.result));
      if (key === drawnKey) return;
      if (!element.isConnected) {
        // A tab that is out of date must not show its old content while it is drawn again.
        element.replaceChildren();
        drawnKey = undefined;
        return;
      }
      drawnKey = key;
      try {
        const children = [await draw(this.result)].flat().filter(Boolean);
        if (key === drawnKey) element.replaceChildren(...children);
      } catch (error) {
        drawnKey = undefined;
        throw error;
      }
    };
    this.addEventListener("result", update);
    queueMicrotask(update);
    return Object.assign(element, { update });
  }
}
