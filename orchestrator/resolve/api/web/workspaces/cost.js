// Shows what a workspace has cost, and which role spent it.
import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { formatCompact, formatCount, formatMoney, totalTokens } from "../lib/format.js";
import { tables } from "../lib/tables.js";
import { emptyState } from "../lib/ui.js";

const ROLE_COLOURS = 6; // As many as workspaces.css has.
const COLUMNS = ["Spent by", "Calls", "Tokens", "Cost", "Share"];
const CHART_HEIGHT = 260;
const MARGIN = { left: 62, right: 8, top: 10, bottom: 26 };
const MINUTE = 60 * 1000;
const DAY = 24 * 60 * MINUTE;

// Spending is measured in dollars if every price is known, and otherwise in tokens.
const DOLLARS = { amountOf: (usage) => usage?.cost_usd ?? 0, format: formatMoney, formatTick: formatMoney };
const TOKENS = {
  amountOf: (usage) => (usage ? totalTokens(usage) : 0),
  format: (number) => `${formatCompact(number)} tokens`,
  formatTick: formatCompact,
};

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const figure = (label, value, note) => h("div", h("h3", label), h("p.figure", value), h("small.muted", note));

/** Returns a role's place in the table of roles. One that is not in it comes last. */
function roleIndex(name) {
  const index = tables.roles.findIndex((role) => role.name === name);
  return index < 0 ? tables.roles.length : index;
}

function roleClass(name) {
  const index = roleIndex(name);
  if (index < tables.roles.length) return `role-${index % ROLE_COLOURS}`;
  return name === "chat" ? "role-chat" : "role-other";
}

function roleRow(role, usage, share) {
  const values = [
    usage.model_calls,
    formatCompact(totalTokens(usage)),
    formatMoney(usage.cost_usd) || "unknown",
    share,
  ];
  const cells = values.map((value) => h("td", String(value)));
  return h("tr", h("td", h("i.swatch", { class: roleClass(role) }), role), cells);
}

export function costPane(page) {
  const element = h("div.stack");
  const plot = h("div.plot");
  let chartData = null;

  function drawChart() {
    if (chartData && plot.clientWidth) fill(plot, chart(chartData, plot.clientWidth));
  }

  async function refresh() {
    const { curve } = await get(`${page.path}/costs`, {}, page.signal);
    if (!curve.length) {
      fill(element, emptyState("Nothing spent yet", "No model has been called in this workspace."));
      return;
    }
    const usageByRole = curve.at(-1).roles;
    const usages = Object.values(usageByRole);
    const roles = Object.keys(usageByRole).sort((a, b) => roleIndex(a) - roleIndex(b));
    const unit = usages.every((usage) => usage.cost_usd != null) ? DOLLARS : TOKENS;
    // Rounding removes the error of adding floats.
    const total = Number(sum(usages.map(unit.amountOf)).toFixed(10));
    const calls = sum(usages.map((usage) => usage.model_calls));
    const shareOf = (usage) => `${total ? Math.round((100 * unit.amountOf(usage)) / total) : 0}%`;
    const { judge } = usageByRole;
    const judgeNote = `${unit.format(unit.amountOf(judge))}, to decide whether to continue`;
    const totals = h(
      "div.totals",
      figure("Total", unit.format(total), formatCount(calls, "model call")),
      judge && figure("The judge's share", shareOf(judge), judgeNote),
    );
    const headings = COLUMNS.map((column) => h("th", column));
    const rows = roles.map((role) => roleRow(role, usageByRole[role], shareOf(usageByRole[role])));
    fill(
      element,
      h(
        "div.card.stack",
        totals,
        plot,
        h("small.muted", "This includes chats, and messages that were rolled back or deleted."),
        unit === TOKENS && h("small.muted", "A model's price is unknown, so this counts tokens."),
      ),
      h("div.card", h("table.spending", h("thead", h("tr", headings)), h("tbody", rows))),
    );
    chartData = { curve, roles, unit };
    drawChart();
  }

  new ResizeObserver(drawChart).observe(plot);
  return { element, refresh };
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, children);
}

/** Returns round values from 0 to at least `max`, in no more than four steps. */
function axisTicks(max) {
  const magnitude = 10 ** Math.floor(Math.log10(max / 4));
  const step = [1, 2, 5, 10].map((factor) => factor * magnitude).find((size) => size * 4 >= max);
  return Array.from({ length: Math.ceil(max / step) + 1 }, (_, index) => index * step);
}

function timeFormatFor(span) {
  if (span > DAY) return { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
  return { timeStyle: span > 10 * MINUTE ? "short" : "medium" };
}

/** Draws the roles' running totals, stacked. They rise in steps, since nothing is spent between two calls. */
function chart({ curve, roles, unit }, width) {
  const times = curve.map((point) => Date.parse(point.time));
  const span = Math.max(times.at(-1) - times[0], 1000);
  const from = times[0] - span * 0.02;
  const to = times[0] + span * 1.06;
  const totalAt = (point, someRoles) => sum(someRoles.map((role) => unit.amountOf(point.roles[role])));
  const ticks = axisTicks(totalAt(curve.at(-1), roles) || 1);
  const x = (time) => MARGIN.left + ((width - MARGIN.left - MARGIN.right) * (time - from)) / (to - from);
  const y = (value) =>
    CHART_HEIGHT - MARGIN.bottom - ((CHART_HEIGHT - MARGIN.bottom - MARGIN.top) * value) / ticks.at(-1);

  function gridLine(tick) {
    return [
      svg("line", { x1: MARGIN.left, x2: width - MARGIN.right, y1: y(tick), y2: y(tick) }),
      svg("text", { x: MARGIN.left - 8, y: y(tick) + 4, "text-anchor": "end" }, unit.formatTick(tick)),
    ];
  }

  function area(role, layer) {
    const stacked = roles.slice(0, layer + 1);
    const steps = curve.map((point, index) => `H${x(times[index])}V${y(totalAt(point, stacked))}`);
    const outline = `M${x(from)} ${y(0)}${steps.join("")}H${x(to)}V${y(0)}Z`;
    return svg("path", { class: roleClass(role), d: outline }, svg("title", {}, role));
  }

  function timeLabel(time, anchor) {
    const text = new Date(time).toLocaleString("en-GB", timeFormatFor(span));
    return svg("text", { x: x(time), y: CHART_HEIGHT - 6, "text-anchor": anchor }, text);
  }

  return svg(
    "svg",
    { width, height: CHART_HEIGHT, role: "img", "aria-label": "Cost over time, by role" },
    ticks.map(gridLine),
    roles.map(area).reverse(),
    timeLabel(from, "start"),
    width > 480 && timeLabel((from + to) / 2, "middle"),
    timeLabel(to, "end"),
  );
}
