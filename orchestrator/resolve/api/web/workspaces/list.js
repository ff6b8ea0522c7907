// Lists the workspaces with their status, and holds the form that creates one.
import { get, poll, post, url } from "../lib/api.js";
import { fill, h, loadStylesheet } from "../lib/dom.js";
import { firstLine, formatRelativeTime, formatUsage, joinFacts } from "../lib/format.js";
import { modelField } from "../lib/model-field.js";
import { repositoryField } from "../lib/repository-field.js";
import { navigate } from "../lib/router.js";
import { mayUseRepository } from "../lib/server.js";
import { addShortcut } from "../lib/shortcuts.js";
import { button, emptyState, field, moreFields, showDialog } from "../lib/ui.js";
import { describeBases, lastRunStatus } from "./status.js";

await loadStylesheet(import.meta.resolve("./workspaces.css"));

const EXPLANATION = "A workspace is a conversation with a name and its own copy of the files.";

export default async function showWorkspaces(main, { signal }) {
  const list = h("div");

  async function refresh() {
    const { workspaces } = await get("/v1/workspaces", {}, signal);
    const cards = workspaces.map(workspaceCard);
    const content = cards.length ? h("div.workspaces", cards) : emptyState("No workspaces", EXPLANATION);
    if (content.textContent !== list.textContent) fill(list, content);
  }

  await refresh();
  const mayCreate = mayUseRepository("submit");
  const newButton = mayCreate && button("New workspace", showWorkspaceForm, { kind: "primary" });
  fill(main, h("div.heading", h("h1", "Workspaces"), newButton), list);
  if (mayCreate) addShortcut("n", "New workspace", showWorkspaceForm, signal);
  poll(refresh, 3000, signal);
}

function workspaceCard(workspace) {
  const { name, issue, sessions, cost } = workspace;
  const session = sessions[0];
  const facts = joinFacts(cost.model_calls > 0 && formatUsage(cost), session && formatRelativeTime(session.used));
  return h(
    "a.card.workspace",
    { href: url`#/workspaces/${name}` },
    h("div.row", h("h2.grow.clip", name), lastRunStatus(workspace)),
    h("p.clip", firstLine(issue?.title || session?.title || "No messages yet")),
    h("div.row.muted", h("small.grow.clip", describeBases(workspace)), h("small", facts)),
  );
}

function showWorkspaceForm() {
  const name = h("input", { required: true, placeholder: "new-orm" });
  const issue = h("textarea", { rows: 3 });
  const model = modelField("Model");
  const repositoryRows = h("div.stack");
  const repositories = [];

  function addRepository() {
    const repo = repositoryField();
    const base = h("input", { placeholder: "The current branch" });
    const remove = repositories.length > 0 && button("Remove", () => row.remove(), { kind: "quiet" });
    const row = h("div", h("div.pair", repo, field("Base branch", base)), remove);
    repositories.push({ repo, base });
    repositoryRows.append(row);
  }

  async function action() {
    const issueText = issue.value.trim();
    const issueKey = /^https?:\/\/\S+$/.test(issueText) ? "issue_url" : "issue";
    const used = repositories.filter(({ repo }) => repo.isConnected);
    const workspace = await post("/v1/workspaces", {
      name: name.value.trim(),
      repositories: used.map(({ repo, base }) => ({ repo: repo.value, base: base.value.trim() || null })),
      [issueKey]: issueText || null,
      settings: model.value ? { model: model.value } : null,
    });
    navigate(url`/workspaces/${workspace.name}`);
  }

  addRepository();
  const more = moreFields(
    "More",
    field("Issue", issue, "Paste the text of an issue, or its URL."),
    model,
    h("div", button("Add a repository", addRepository)),
  );
  return showDialog("New workspace", [field("Name", name), repositoryRows, more], { confirm: "Create", action });
}
