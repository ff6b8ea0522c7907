// Calls the user back to a tab that they have left: by its title, by its icon and, if they allow it, by a notification.
import { button } from "./ui.js";

const icon = document.querySelector("link[rel=icon]");
const plainIcon = icon.href;
let call = null;

const isAway = () => document.hidden || !document.hasFocus();

function endCall() {
  if (!call || isAway()) return;
  if (document.title === call.title) document.title = call.previousTitle;
  icon.href = plainIcon;
  call.notification?.close();
  call = null;
}

function notify(text) {
  if (globalThis.Notification?.permission !== "granted") return null;
  try {
    return Object.assign(new Notification("resolve", { body: text, icon: plainIcon }), { onclick: () => focus() });
  } catch {
    // Browsers on phones allow notifications only from a service worker.
    return null;
  }
}

/** Shows `text` until the user comes back to the tab. It does nothing while they are looking at it. */
export function callBack(text) {
  if (!isAway()) return;
  const previousTitle = document.title === call?.title ? call.previousTitle : document.title;
  call?.notification?.close();
  document.title = `● ${text}`;
  icon.href = import.meta.resolve("../icon-attention.svg");
  call = { title: document.title, previousTitle, notification: notify(text) };
}

/** Returns a button that asks the browser to allow notifications, or null if the user has already decided. */
export function notifyButton() {
  if (globalThis.Notification?.permission !== "default") return null;
  const title = "Get a notification when a run ends or waits for you";
  const element = button("Notify me", ask, { kind: "quiet", title });

  async function ask() {
    if ((await Notification.requestPermission()) !== "default") element.remove();
  }

  return element;
}

addEventListener("focus", endCall);
document.addEventListener("visibilitychange", endCall);
