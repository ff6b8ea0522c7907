// Holds what the server can do, and what the person may. A page offers nothing else; the server still checks it all.
import { get, poll } from "./api.js";
import { h } from "./dom.js";
import { withInlineCode } from "./ui.js";

const SCOPES = ["read", "submit", "approve", "admin"];
const NO_WORKER = "No worker is running, so queued runs wait. They start once `resolve worker` is running.";

/** What `GET /v1/server` gave. It is loaded again before each page is shown, so read it inside functions. */
export const server = {};

export async function loadServer(signal) {
  Object.assign(server, await get("/v1/server", {}, signal));
}

/** Returns whether the person has that scope. Each scope includes those before it. */
export const hasScope = (scope) => SCOPES.indexOf(server.person.scope) >= SCOPES.indexOf(scope);

/** Returns whether the person may steer, stop or change a run or a schedule. */
export function mayChange({ started_by: owner }) {
  return hasScope(owner === server.person.name ? "submit" : "approve");
}

/** Returns whether there is a repository to choose, and the person has that scope. */
export const mayUseRepository = (scope) => hasScope(scope) && server.repositories.length + server.git_urls.length > 0;

/** Returns whether the server can write to a place. A folder that it does not list is taken to be like the others. */
export function isWritable(place) {
  const holder = server.repositories.findLast(({ path }) => `${place}/`.startsWith(`${path}/`));
  return holder?.is_writable ?? (place.startsWith("/") && server.repositories.some((each) => each.is_writable));
}

/** Returns a notice that is shown while no worker is alive and `hasQueuedRun()`. */
export function workerNotice(hasQueuedRun, signal) {
  const notice = h("p.notice.warn.no-worker", withInlineCode(NO_WORKER));

  function update() {
    notice.hidden = server.workers > 0 || !hasQueuedRun();
  }

  async function refresh() {
    if (hasQueuedRun()) await loadServer(signal);
    update();
  }

  update();
  poll(refresh, 2000, signal);
  return notice;
}
