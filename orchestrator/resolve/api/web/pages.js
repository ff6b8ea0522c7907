// The first page whose path matches is shown. One with a `label` is in the top bar, and `g` then its `key` opens it.
export const pages = [
  { path: "/chat", load: () => import("./chat/page.js") },
  { path: "/runs", label: "Runs", key: "r", load: () => import("./runs/list.js") },
  { path: "/runs/:id", load: () => import("./runs/run.js") },
  { path: "/workspaces", label: "Workspaces", key: "w", load: () => import("./workspaces/list.js") },
  { path: "/workspaces/:name", load: () => import("./workspaces/workspace.js") },
  { path: "/schedules", label: "Schedules", key: "s", load: () => import("./schedules/list.js") },
  { path: "/learnings", label: "Learnings", key: "l", load: () => import("./learnings/list.js") },
];

// These modules are loaded once after signing in, whatever the page, and their default exports are called.
export const widgets = [() => import("./chat/panel.js")];
