// Holds the server's lists of roles, options, statuses and verdicts. They are loaded before any page is shown.
import { get } from "./api.js";

/** What `GET /v1/tables` gave. Read it inside functions, since a module may load before it is filled. */
export const tables = {};

export async function loadTables(signal) {
  if (!tables.roles) Object.assign(tables, await get("/v1/tables", {}, signal));
}
