// Chooses what a chat is about: `{workspace}`, or `{repo}` with the path of a folder.
import { h } from "../lib/dom.js";
import { isWritable, server } from "../lib/server.js";
import { loadState, saveState } from "./storage.js";

/** Returns the repository that was chosen last, or else the first. It is undefined if the person has no folder. */
export function defaultSubject() {
  const { repositories } = server;
  const repository = repositories.find(({ path }) => path === loadState("repo")) ?? repositories[0];
  return repository && { repo: repository.path };
}

/** Returns whether an edit can be applied. A workspace keeps its own files, so it always can be there. */
export const canChange = ({ workspace, repo }) => Boolean(workspace) || isWritable(repo);

/** Returns the subject's name, as a choice if there are other repositories. */
export function subjectChoice({ workspace, repo }, onChoose) {
  if (workspace) return h("small.muted.clip", `Workspace ${workspace}`);
  const ownName = repo.split("/").at(-1);
  const names = new Map(server.repositories.map(({ path, name }) => [path, name]));
  if (!names.has(repo)) names.set(repo, ownName);
  if (names.size === 1) return h("small.muted.clip", { title: repo }, ownName);

  function onchange({ target }) {
    saveState("repo", target.value);
    onChoose({ repo: target.value });
  }

  const options = [...names].map(([path, name]) => h("option", { value: path, selected: path === repo }, name));
  return h("select", { "aria-label": "Repository", onchange }, options);
}
