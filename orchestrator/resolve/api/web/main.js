// Draws the frame: the sign-in form, the top bar, and the page that the address names.
import { proxySignInEnded, showAccount, signInForm } from "./account.js";
import { ApiError, hasToken, takeTokenFromAddress } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { matchRoute, navigate } from "./lib/router.js";
import { loadServer, server } from "./lib/server.js";
import { addShortcut, showShortcuts } from "./lib/shortcuts.js";
import { loadTables } from "./lib/tables.js";
import { button, emptyState, showToast } from "./lib/ui.js";
import { pages, widgets } from "./pages.js";

const root = document.documentElement;
const menuPages = pages.filter((page) => page.label);
const menuLinks = menuPages.map((page) => h("a", { href: `#${page.path}` }, page.label));
const account = button("", showAccount, { kind: "quiet clip", id: "account", title: "Your limits", hidden: true });
let isBehindProxy = false;
let pageController = new AbortController();
let areWidgetsLoaded = false;

function toggleTheme() {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : prefersDark;
  const theme = isDark ? "light" : "dark";
  root.dataset.theme = theme;
  localStorage.theme = theme;
}

function topBar() {
  const logo = h("img", { src: "web/icon.svg", alt: "" });
  return h(
    "header.top",
    h("a.brand", { href: "#/runs", "aria-label": "resolve" }, logo, h("span", "resolve")),
    h("nav", menuLinks),
    h(
      "div.row#tools",
      button("◐", toggleTheme, { kind: "quiet", title: "Light or dark", "aria-label": "Light or dark" }),
      button("?", showShortcuts, { kind: "quiet", title: "Keys", "aria-label": "Keys" }),
      account,
    ),
  );
}

function loadWidgets() {
  if (areWidgetsLoaded) return;
  areWidgetsLoaded = true;
  for (const load of widgets) load().then((module) => module.default());
}

/** Asks the server who the person is. If it does not know them, this asks them to sign in, and returns false. */
async function identify(main, signal) {
  const hadToken = hasToken();
  try {
    await loadServer(signal);
  } catch (error) {
    if (error.status !== 401) throw error;
    if (hadToken) showToast(error.message, "bad");
    account.hidden = true;
    main.append(isBehindProxy ? proxySignInEnded() : signInForm(showPage));
    main.querySelector("input")?.focus();
    return false;
  }
  isBehindProxy ||= !hadToken;
  account.textContent = server.person.name;
  account.hidden = false;
  dispatchEvent(new Event("identified"));
  return true;
}

async function showPage() {
  takeTokenFromAddress();
  pageController.abort();
  pageController = new AbortController();
  const { signal } = pageController;
  const main = h("main", { tabIndex: -1 });
  document.querySelector("main").replaceWith(main);
  const { page, path, params, query } = matchRoute(pages);
  for (const [index, menuPage] of menuPages.entries()) {
    menuLinks[index].ariaCurrent = path.startsWith(menuPage.path) ? "page" : null;
  }
  document.title = page?.label ? `${page.label} · resolve` : "resolve";
  try {
    if (!(await identify(main, signal))) return;
    loadWidgets();
    if (!page) {
      main.append(emptyState("No such page", h("a", { href: "#/runs" }, "Go to the runs")));
      return;
    }
    const [module] = await Promise.all([page.load(), loadTables(signal)]);
    if (signal.aborted) return;
    // The next Tab then goes into the page, and not through the top bar again.
    if (document.activeElement.matches("body, .top a")) main.focus({ preventScroll: true });
    await module.default(main, { params, query, signal });
  } catch (error) {
    if (signal.aborted) return;
    main.replaceChildren(emptyState("This page could not be shown", error.message, button("Try again", showPage)));
    if (!(error instanceof ApiError)) throw error;
  }
}

function onUnhandledRejection(event) {
  const isApiError = event.reason instanceof ApiError;
  if (isApiError) showToast(event.reason.message, "bad");
  if (isApiError || event.reason?.name === "AbortError") event.preventDefault();
}

if (localStorage.theme) root.dataset.theme = localStorage.theme;
document.body.append(topBar(), h("main"));
for (const page of menuPages) {
  if (page.key) addShortcut(`g ${page.key}`, `Go to ${page.label}`, () => navigate(page.path));
}
addShortcut("?", "Show the keys", showShortcuts);
addEventListener("hashchange", showPage);
addEventListener("signed-out", showPage);
addEventListener("submit", (event) => event.preventDefault());
addEventListener("unhandledrejection", onUnhandledRejection);
showPage();
