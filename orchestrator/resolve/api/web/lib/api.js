// Calls the public API with the user's token. Behind a sign-in proxy there is none.

/** An error that the server gave, or its silence (`status` 0). One that nothing catches becomes a toast. */
export class ApiError extends Error {
  name = "ApiError";

  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

let isSignedIn = false;

export const hasToken = () => Boolean(localStorage.token);
export const setToken = (token) => localStorage.setItem("token", token);

export function takeTokenFromAddress() {
  if (!location.hash.startsWith("#token=")) return;
  setToken(new URLSearchParams(location.hash.slice(1)).get("token"));
  history.replaceState(null, "", "#/runs");
}

export function signOut() {
  localStorage.removeItem("token");
  if (!isSignedIn) return;
  isSignedIn = false;
  dispatchEvent(new Event("signed-out"));
}

/** Escapes the values of a template: url`/v1/runs/${id}`. */
export const url = (parts, ...values) => String.raw({ raw: parts }, ...values.map(encodeURIComponent));

const tokenBytes = () => [...new TextEncoder().encode(localStorage.token ?? "")];

/** Returns `?name=value&…`, or nothing. An array repeats its name, and empty values are left out. */
export function queryString(query) {
  const parameters = new URLSearchParams();
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values].flat()) {
      if (value != null && value !== "") parameters.append(name, value);
    }
  }
  const text = parameters.toString();
  return text ? `?${text}` : "";
}

/** Returns the `Response`, or throws an `ApiError`. */
export async function request(method, path, { body, query = {}, headers, signal } = {}) {
  const allHeaders = { ...headers };
  const hadToken = hasToken();
  if (hadToken) allHeaders.Authorization = `Bearer ${String.fromCharCode(...tokenBytes())}`;
  if (body !== undefined) allHeaders["Content-Type"] = "application/json";
  const options = { method, signal, headers: allHeaders, body: JSON.stringify(body), cache: "no-store" };
  const response = await fetch(`.${path}${queryString(query)}`, options).catch((error) => {
    throw signal?.aborted ? error : new ApiError("The server does not answer. Is `resolve serve` running?", 0);
  });
  if (response.status === 401) {
    signOut();
    throw new ApiError(hadToken ? "The server refused that token." : "You are not signed in.", 401);
  }
  isSignedIn = true;
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  throw new ApiError(detail ?? `The server answered ${response.status}.`, response.status);
}

/** Returns the response's body: parsed if it is JSON, and otherwise as text. */
export async function api(method, path, options) {
  const response = await request(method, path, options);
  const isJson = response.status !== 204 && response.headers.get("Content-Type")?.includes("json");
  return isJson ? response.json() : response.text();
}

export const get = (path, query, signal) => api("GET", path, { query, signal });
export const post = (path, body, signal) => api("POST", path, { body, signal });

/** Saves a route's answer as a file, byte for byte. A plain link could not carry the token. */
export async function download(path, name) {
  const response = await request("GET", path);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** Yields the JSON `data` of a response's server-sent events, in the batches in which they arrive. */
export async function* readEventBatches(response) {
  const prefix = "data: ";
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let partialLine = "";
  while (true) {
    const { done, value } = await reader.read();
    if (done) return;
    const lines = (partialLine + value).split("\n");
    partialLine = lines.pop();
    const batch = lines.filter((line) => line.startsWith(prefix)).map((line) => JSON.parse(line.slice(prefix.length)));
    if (batch.length) yield batch;
  }
}

/** Opens a WebSocket. Its route must accept the subprotocol `resolve`. */
export function openSocket(path) {
  const hexBytes = tokenBytes().map((byte) => byte.toString(16).padStart(2, "0"));
  const address = new URL(`.${path}`, location.href).href.replace(/^http/, "ws");
  return new WebSocket(address, hasToken() ? ["resolve", `bearer.${hexBytes.join("")}`] : ["resolve"]);
}

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Calls `refresh` at intervals until the signal. An `ApiError` does not stop it. It pauses while the tab is hidden,
 * unless `isAwaited()`.
 */
export async function poll(refresh, milliseconds, signal, isAwaited = () => false) {
  while (true) {
    await sleep(milliseconds);
    if (signal.aborted) return;
    try {
      if (!document.hidden || isAwaited()) await refresh();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
    }
  }
}
