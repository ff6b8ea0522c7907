// Shows the chat in a window of its own.
import { chatView } from "./view.js";

function subjectOf({ workspace, repo }) {
  if (workspace) return { workspace };
  return repo ? { repo } : {};
}

export default function showChat(main, { query, signal }) {
  const view = chatView(subjectOf(query), []);
  document.title = "Chat · resolve";
  main.classList.add("chat-page");
  main.append(view.element);
  view.focus();
  signal.addEventListener("abort", view.close);
}
