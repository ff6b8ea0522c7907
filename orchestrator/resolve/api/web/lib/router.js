// Reads and writes the page's address, which is all in the fragment.
import { queryString } from "./api.js";

export function navigate(path) {
  location.hash = path;
}

function parseAddress() {
  const address = new URL(location.hash.slice(1).replace(/^[/\\]*/, "http://page/"));
  const path = address.pathname === "/" ? "/runs" : address.pathname;
  return { path, query: Object.fromEntries(address.searchParams) };
}

export const currentPath = () => parseAddress().path;

/** Puts a page's state in the address, without showing the page again. */
export function setQuery(query) {
  history.replaceState(null, "", `#${currentPath()}${queryString(query)}`);
}

/** Returns the address's `path` and `query`. If a page's pattern matches, it adds that `page` and its `params`. */
export function matchRoute(pages) {
  const { path, query } = parseAddress();
  for (const page of pages) {
    const pattern = page.path.replace(/:(\w+)/g, "(?<$1>[^/]+)");
    const match = path.match(`^${pattern}$`);
    if (!match) continue;
    const params = Object.entries(match.groups ?? {}).map(([name, value]) => [name, decodeIfValid(value)]);
    return { page, path, query, params: Object.fromEntries(params) };
  }
  return { path, query };
}

function decodeIfValid(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
