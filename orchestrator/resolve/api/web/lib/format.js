// Formats numbers, times and text for display.

const SECONDS_IN = { day: 86400, hour: 3600, minute: 60 };

/** Returns a number with its noun, such as "1 file" or "1,200 files". */
export function formatCount(number, noun, plural = `${noun}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

/** Returns a short form of a number, such as "12K". */
export const formatCompact = (number) => number.toLocaleString("en", { notation: "compact" });

/** Returns an amount in dollars, or nothing if it is unknown. */
export function formatMoney(dollars) {
  if (dollars == null) return "";
  const digits = dollars && dollars < 0.1 ? 4 : 2;
  return `$${dollars.toFixed(digits)}`;
}

export const totalTokens = (usage) => usage.input_tokens + usage.output_tokens;

/** Returns the cost, or the tokens if the price is unknown. */
export const formatUsage = (usage) => formatMoney(usage.cost_usd) || `${formatCompact(totalTokens(usage))} tokens`;

export const firstLine = (text) => text.trim().split("\n", 1)[0];

export const nonBlankLines = (text) => text.split("\n").filter((line) => line.trim());

/** Joins facts with dots, and leaves out the empty ones. */
export const joinFacts = (...facts) => facts.filter(Boolean).join(" · ");

/** Returns each file that was left out, with the reason. Caches are not worth naming. */
export function describeLeftOut(files) {
  return files.filter((file) => file.why !== "cache").map((file) => `${file.path} (${file.why})`);
}

export function formatDuration(seconds) {
  const whole = Math.round(seconds);
  const minutes = Math.floor(whole / 60);
  if (minutes < 1) return `${whole} s`;
  if (minutes < 60) return `${minutes} min ${whole % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Returns a time as its distance from now, such as "3 minutes ago" or "in 2 hours". */
export function formatRelativeTime(time) {
  const seconds = (new Date(time) - Date.now()) / 1000;
  for (const [unit, size] of Object.entries(SECONDS_IN)) {
    if (Math.abs(seconds) >= size) return new Intl.RelativeTimeFormat("en").format(Math.trunc(seconds / size), unit);
  }
  return seconds > 1 ? "in under a minute" : "just now";
}

export const capitalize = (text) => text.charAt(0).toUpperCase() + text.slice(1);
