// Keeps the chat's state in the browser, where all windows share it.

export function loadState(key, fallback) {
  try {
    return JSON.parse(localStorage[`chat ${key}`]) ?? fallback;
  } catch {
    return fallback;
  }
}

export const saveState = (key, value) => localStorage.setItem(`chat ${key}`, JSON.stringify(value));
