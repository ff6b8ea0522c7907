// A run's result and its newest events, kept up to date. It tells of `result`, `events` and `link`.
import { batches, get, pause, request, url } from "../lib/api.js";
import { isUnderWay } from "./standing.js";

export class Feed extends EventTarget {
  isLinked = true;
  #isStale = false;
  #refreshing = null;
  #wake = () => {};

  static async open(name, signal) {
    const { result, events } = await get(url`/v1/runs/${name}/log`, {}, signal);
    return Object.assign(new Feed(), { result, events, signal, path: url`/v1/runs/${result.run_id}` });
  }

  get hasEarlier() {
    return this.events[0].seq > 1;
  }

  on(name, listener) {
    this.addEventListener(name, listener);
  }

  async loadEarlier() {
    const before = this.events[0].seq;
    const { events } = await get(`${this.path}/log`, { before, limit: 1000 }, this.signal);
    if (before !== this.events[0].seq) return;
    this.events = events.concat(this.events);
    this.#tell("events");
  }

  /** Posts to one of the run's routes, and shows what came of it. */
  async act(route, body) {
    const answer = await request("POST", `${this.path}/${route}`, { body });
    this.#wake();
    this.#refresh();
    return answer.json();
  }

  /** The stream ends whenever the run rests. It is opened again from the last event, so none is lost or doubled. */
  async follow() {
    if (this.result.status !== "done") this.#refresh();
    while (!this.signal.aborted) {
      if (!document.hidden) await this.#listen();
      await Promise.race([pause(2000), new Promise((done) => (this.#wake = done))]);
    }
  }

  async #listen() {
    // A browser opens only six connections to a host, so a hidden tab gives up its own.
    const hidden = new AbortController();
    const signal = AbortSignal.any([this.signal, hidden.signal]);
    document.addEventListener("visibilitychange", () => hidden.abort(), { signal });
    try {
      const answer = await request("GET", `${this.path}/events`, { headers: { "Last-Event-ID": this.events.at(-1).seq }, signal });
      this.#link(true);
      for await (const batch of batches(answer)) {
        for (const event of batch) this.events.push(event);
        this.#tell("events");
        this.#refresh();
      }
      if (isUnderWay(this.result)) this.#refresh(); // a process that died left no event
    } catch {
      if (!signal.aborted) this.#link(false);
    }
    hidden.abort();
  }

  /** The server may have to replay the run for this, so a slow answer is asked for less often. */
  #refresh() {
    this.#isStale = true;
    this.#refreshing ??= (async () => {
      while (this.#isStale && !this.signal.aborted) {
        const began = performance.now();
        this.#isStale = false;
        const result = await get(this.path, {}, this.signal).catch(() => null);
        if (result) (this.result = result), this.#tell("result");
        else this.#isStale = true;
        await pause(result ? 200 + performance.now() - began : 2000);
      }
      this.#refreshing = null;
    })();
  }

  #link(isLinked) {
    this.isLinked = isLinked;
    this.#tell("link");
  }

  #tell(name) {
    this.dispatchEvent(new Event(name));
  }

  /** An element that is drawn again only when `key` of the result changes, so what a person has unfolded or typed stays. */
  part(element, key, draw) {
    let drawn;
    const update = async () => {
      const mine = JSON.stringify(key(this.result));
      if (mine === drawn || !element.isConnected) return;
      drawn = mine;
      try {
        const children = [await draw(this.result)].flat().filter(Boolean);
        if (mine === drawn) element.replaceChildren(...children);
      } catch (error) {
        drawn = undefined;
        throw error;
      }
    };
    this.on("result", update);
    queueMicrotask(update);
    return Object.assign(element, { update });
  }
}
