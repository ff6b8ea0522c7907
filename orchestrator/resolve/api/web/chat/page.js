// Shows the chat in a window of its own.
import { queryString } from "../lib/api.js";
import { navigate } from "../lib/router.js";
import { defaultSubject } from "./subjects.js";
import { chatView } from "./view.js";

function subjectOf({ workspace, repo }) {
  if (workspace) return { workspace };
  return repo ? { repo } : (defaultSubject() ?? { repo: "." });
}

export default function showChat(main, { query, signal }) {
  const view = chatView(subjectOf(query), [], (subject) => navigate(`/chat${queryString(subject)}`));
  document.title = "Chat · resolve";
  main.classList.add("chat-page");
  main.append(view.element);
  view.focus();
  signal.addEventListener("abort", view.close);
}
