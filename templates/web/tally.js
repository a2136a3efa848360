// What this browser remembers of each exercise, added up by kind and by mistake.

import { browserMemory, byId, words } from "./common.js";

const load = () => browserMemory.get("tally") ?? {};

function save(tally) {
  browserMemory.set("tally", tally);
  showTally();
}

/** Notes what happened on an exercise. However often it is checked, it counts once. */
export function note(id, kind, { tried = false, perfect = false, spoilt = false, mistakes = [] }) {
  const tally = load();
  const entry = (tally[id] ??= { kind, mistakes: [] });
  entry.tried ||= tried;
  entry.spoilt ||= spoilt;
  entry.solved ||= perfect && !entry.spoilt;
  entry.mistakes = [...new Set([...entry.mistakes, ...mistakes])];
  save(tally);
}

export function showTally() {
  const tried = Object.values(load()).filter((entry) => entry.tried);
  const count = (test) => tried.filter(test).length;
  fill(byId("kinds"), (kind) => [
    count((entry) => entry.kind === kind),
    count((entry) => entry.kind === kind && entry.solved),
  ]);
  fill(byId("mistakes"), (id) => [count((entry) => entry.mistakes.includes(id))]);
  byId("no-tally").hidden = tried.length > 0;
  byId("clear").hidden = !tried.length;
}

// Rows go by their first count, the highest first; those at zero are hidden.
function fill(table, countsOf) {
  const body = table.tBodies[0];
  const rows = [...body.rows].map((row) => ({ row, counts: countsOf(row.dataset.id) }));
  for (const { row, counts } of rows.sort((a, b) => b.counts[0] - a.counts[0])) {
    counts.forEach((count, column) => (row.cells[column + 1].textContent = count));
    row.hidden = !counts[0];
    body.append(row);
  }
  table.hidden = body.rows[0].hidden;
}

byId("clear").addEventListener("click", () => confirm(words["script.confirm"]) && save({}));
