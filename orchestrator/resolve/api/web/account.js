// Signs a person in, and shows who they are, with their limits.
import { hasToken, setToken, signOut } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { formatMoney } from "./lib/format.js";
import { loadServer, server } from "./lib/server.js";
import { button, emptyState, field, showDialog } from "./lib/ui.js";

export function signInForm(onSignIn) {
  const input = h("input", { type: "password", required: true, autocomplete: "off" });
  function onsubmit() {
    setToken(input.value.trim());
    onSignIn();
  }
  return h(
    "form.card.stack.sign-in",
    { onsubmit },
    h("h1", "Sign in"),
    h("p.muted", "Open the link that ", h("code", "resolve serve"), " printed, or paste your token."),
    field("Token", input),
    button("Sign in", null, { kind: "primary", type: "submit" }),
  );
}

/** Only loading the page anew lets a sign-in proxy send the person to its own form. */
export function proxySignInEnded() {
  const reload = button("Sign in again", () => location.reload(), { kind: "primary" });
  return emptyState("Your sign-in has ended", reload);
}

function describeSpend(spent, budget) {
  return spent !== null && [formatMoney(spent), budget && ` of ${formatMoney(budget)}`];
}

export async function showAccount() {
  await loadServer();
  const { person, limits, workers } = server;
  const ceilings = Object.entries(limits.ceilings).map(([key, value]) => h("div", h("code", `${key} = ${value}`)));
  const facts = {
    Scope: person.scope,
    Repositories: person.repos.length ? person.repos.map((repo) => h("div", h("code", repo))) : "All",
    "Spent today": describeSpend(limits.spent_today, limits.daily_budget_per_person),
    "By everyone": describeSpend(limits.spent_today_by_everyone, limits.daily_budget),
    "Runs at once": limits.max_runs_per_person,
    Models: limits.allowed_models?.join(", "),
    Ceilings: ceilings.length > 0 && ceilings,
    "Live workers": String(workers),
  };
  const rows = Object.entries(facts).map(([term, value]) => (value ? [h("dt", term), h("dd", value)] : null));
  await showDialog(person.name, h("dl.facts", rows), hasToken() ? { confirm: "Sign out", action: signOut } : {});
}
