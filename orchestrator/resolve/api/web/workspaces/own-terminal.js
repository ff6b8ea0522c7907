// Tracks the terminal with which this tab holds a workspace. It must close before anything else can change the files.
import { h } from "../lib/dom.js";

/** While there is such a terminal, `close()` ends it and resolves once its changes are saved. Otherwise it is null. */
export const ownTerminal = { close: null };

/** Returns a dialog's warning that its action closes the terminal, if there is one. */
export const terminalNotice = () =>
  ownTerminal.close && h("p.muted", "This closes your terminal, and keeps its changes to files.");
