// The Practise page. The server marks, hints and solves; this only asks and shows.

import { ask, attempt, byId, goTo, tabMemory, words } from "./common.js";
import { note, showTally } from "./tally.js";

const sheet = byId("sheet");
const address = JSON.parse(sheet.dataset.address);
const id = `${address.kind}/${address.difficulty}/${address.seed}`;
const questions = [...sheet.querySelectorAll(".question")];
const boxesOf = (question) => [...question.querySelectorAll(".box")];
const fieldOf = (box) => sheet.elements[box.dataset.field];
const record = (event) => note(id, address.kind, event);

/** Question → key → what is typed, as JSON. Empty boxes are left out. */
function answers() {
  const own = (question) =>
    boxesOf(question)
      .map((box) => [box.dataset.key, fieldOf(box).value])
      .filter(([, value]) => value.trim());
  const all = questions.map((one) => [one.dataset.question, Object.fromEntries(own(one))]);
  return JSON.stringify(Object.fromEntries(all));
}

function refill(saved) {
  for (const question of questions) {
    for (const box of boxesOf(question)) {
      const value = saved[question.dataset.question]?.[box.dataset.key];
      if (!value) continue;
      fieldOf(box).value = value;
      box.closest("details")?.setAttribute("open", "");
    }
  }
}

function showVerdict(box, verdict = "") {
  box.dataset.verdict = verdict;
  box.querySelector(".verdict").textContent = verdict && words[`verdict.${verdict}`];
}

async function check() {
  const sent = answers();
  const { verdicts, feedback, summary, perfect, mistakes } = await ask("check", sent, address);
  if (sent !== answers()) return; // these marks are for answers that have since changed
  for (const question of questions) {
    const name = question.dataset.question;
    for (const box of boxesOf(question)) showVerdict(box, verdicts[name]?.[box.dataset.key]);
    question.querySelector(".feedback").innerHTML = feedback[name] ?? "";
  }
  byId("summary").textContent = summary;
  byId("summary").classList.toggle("perfect", perfect);
  const all = Object.values(verdicts).flatMap(Object.values);
  const spoilt = all.includes("wrong") || all.includes("carried");
  record({ tried: spoilt || all.includes("right"), perfect, spoilt, mistakes });
}

function offerHints(question, button) {
  let shown = 0;
  async function hint() {
    const step = shown + 1;
    const query = { ...address, question: question.dataset.question, step };
    const { html, more } = await ask("hint", "", query);
    if (step <= shown) return;
    shown = step;
    question.querySelector(".hint").innerHTML = html;
    button.textContent = words[more ? "script.next_hint" : "script.last_hint"];
    button.ariaDisabled = String(!more); // a disabled button would drop the keyboard's focus
    button.scrollIntoView({ block: "nearest" });
    record({ spoilt: true });
  }
  button.addEventListener("click", () => {
    if (button.ariaDisabled !== "true") attempt(question.querySelector(".problem"), hint);
  });
}

async function reveal() {
  const solution = byId("solution");
  solution.innerHTML = (await ask("solution", "", address)).html;
  solution.hidden = false;
  goTo(solution);
  record({ spoilt: true });
}

sheet.addEventListener("input", ({ target }) => {
  showVerdict(target.closest(".box"));
  byId("summary").textContent = "";
  tabMemory.set(id, answers());
});
sheet.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(byId("problem"), check);
});
byId("reveal").addEventListener("click", () => attempt(byId("problem"), reveal));
for (const button of sheet.querySelectorAll(".question > button")) {
  offerHints(button.parentElement, button);
}

refill(JSON.parse(tabMemory.get(id) ?? "{}"));
tabMemory.set("practised", address);
showTally();
