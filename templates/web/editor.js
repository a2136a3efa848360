// The text area, the numbered lines drawn behind it, and the texts that it must not lose.

import { browserMemory, byId, element, tabMemory } from "./common.js";

const KEPT_TEXTS = 20;
const area = byId("text");
const restore = byId("restore");

// Each tab reloads its own text; a new tab starts from the last one typed anywhere.
const recall = (key) => tabMemory.get(key) ?? browserMemory.get(key);

function remember(key, value) {
  tabMemory.set(key, value);
  browserMemory.set(key, value);
}

export class Editor {
  #replaced = recall("replaced") ?? [];

  /** `examples` can be picked again, so they need no keeping. */
  constructor(examples, onChange) {
    this.examples = examples;
    area.value = recall("text") ?? examples[0];
    area.addEventListener("input", () => {
      remember("text", area.value);
      this.mark();
      onChange();
    });
    restore.addEventListener("click", () => this.#restore());
    this.#keep(this.#replaced);
    this.mark();
  }

  get text() {
    return area.value;
  }

  /** Puts other text in, and keeps the user's own for the button that brings it back. */
  replace(text) {
    this.#keep([...this.#replaced, ...this.#own()]);
    this.#write(text);
  }

  appendLine(line) {
    this.#write(`${area.value.trimEnd()}\n${line}\n`.trimStart());
    byId("lines").lastElementChild.scrollIntoView({ block: "nearest" });
  }

  /** Draws the lines, and marks the problem's place. The server counts in code points. */
  mark(problem) {
    const lines = area.value.split("\n").map((line) => element("div", "", line));
    if (problem?.offset !== undefined) {
      const characters = [...area.value];
      const before = characters.slice(0, problem.offset).join("").split("\n");
      const rest = [...characters.slice(problem.offset).join("").split("\n", 1)[0]];
      const fault = element("mark", "", rest.splice(0, problem.length).join(""));
      lines[before.length - 1] = element("div", "faulty", before.at(-1), fault, rest.join(""));
    }
    const drawn = document.createDocumentFragment();
    for (const line of lines) drawn.append(line);
    byId("lines").replaceChildren(drawn);
    const faulty = byId("lines").querySelector(".faulty");
    area.ariaInvalid = String(Boolean(faulty));
    // Never from under someone who is typing.
    if (faulty && document.activeElement !== area) faulty.scrollIntoView({ block: "nearest" });
  }

  #own() {
    return area.value.trim() && !this.examples.includes(area.value) ? [area.value] : [];
  }

  // What is in the editor goes to the far end, so pressing again and again loses nothing.
  #restore() {
    const text = this.#replaced.at(-1);
    this.#keep([...this.#own(), ...this.#replaced.slice(0, -1)]);
    this.#write(text);
    area.focus();
  }

  #keep(texts) {
    this.#replaced = [...new Set([...texts].reverse())].slice(0, KEPT_TEXTS).reverse();
    remember("replaced", this.#replaced);
    restore.hidden = !texts.length;
  }

  #write(text) {
    area.value = text;
    area.dispatchEvent(new Event("input"));
  }
}
