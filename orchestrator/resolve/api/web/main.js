// Draws the frame: the sign-in form, the top bar, and the page that the address names.
import { ApiError, hasToken, setToken, takeTokenFromAddress } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { matchRoute, navigate } from "./lib/router.js";
import { addShortcut, showShortcuts } from "./lib/shortcuts.js";
import { loadTables } from "./lib/tables.js";
import { button, emptyState, field, showToast } from "./lib/ui.js";
import { pages, widgets } from "./pages.js";

const root = document.documentElement;
const menuPages = pages.filter((page) => page.label);
const menuLinks = menuPages.map((page) => h("a", { href: `#${page.path}` }, page.label));
let pageController = new AbortController();
let areWidgetsLoaded = false;

function toggleTheme() {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : prefersDark;
  const theme = isDark ? "light" : "dark";
  root.dataset.theme = theme;
  localStorage.theme = theme;
}

function signInForm() {
  const input = h("input", { type: "password", required: true, autocomplete: "off" });
  function onsubmit() {
    setToken(input.value.trim());
    showPage();
  }
  return h(
    "form.card.stack.sign-in",
    { onsubmit },
    h("h1", "Sign in"),
    h("p.muted", "Open the link that ", h("code", "resolve serve"), " printed, or paste the server's token."),
    field("Token", input),
    button("Sign in", null, { kind: "primary", type: "submit" }),
  );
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
    ),
  );
}

function loadWidgets() {
  if (areWidgetsLoaded) return;
  areWidgetsLoaded = true;
  for (const load of widgets) load().then((module) => module.default());
}

async function showPage() {
  takeTokenFromAddress();
  pageController.abort();
  pageController = new AbortController();
  const { signal } = pageController;
  const main = h("main", { tabIndex: -1 });
  document.querySelector("main").replaceWith(main);
  if (!hasToken()) {
    main.append(signInForm());
    main.querySelector("input").focus();
    return;
  }
  loadWidgets();
  const { page, path, params, query } = matchRoute(pages);
  for (const [index, menuPage] of menuPages.entries()) {
    menuLinks[index].ariaCurrent = path.startsWith(menuPage.path) ? "page" : null;
  }
  document.title = page?.label ? `${page.label} · resolve` : "resolve";
  if (!page) {
    main.append(emptyState("No such page", h("a", { href: "#/runs" }, "Go to the runs")));
    return;
  }
  try {
    const [module] = await Promise.all([page.load(), loadTables(signal)]);
    if (!signal.aborted) await module.default(main, { params, query, signal });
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
