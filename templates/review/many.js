// The list that an author sees before several numbers are accepted at once.

import { STATES, counted, element, inState, source } from "./drawing.js";

const dialog = document.getElementById("many");
const boxes = () => [...dialog.querySelectorAll("input")];
const ticked = () => boxes().filter((box) => box.checked);

function count() {
  document.getElementById("many-count").textContent = `Accept ${counted(ticked().length, "number")}`;
}

function tickAll() {
  const isAll = ticked().length === boxes().length;
  for (const box of boxes()) box.checked = !isAll;
  count();
}

function wordsAround(key) {
  const button = document.getElementById(key), range = new Range();
  range.selectNodeContents(button.parentNode);
  range.setEndAfter(button);
  return range.toString().replace(/^.+?\s(?=.{40,60}$)/s, "… ");
}

function row(number) {
  const box = element("input", { type: "checkbox", name: number.key, checked: number.state === "matches" });
  box.value = `= ${number.offers[0].expression}`;
  const state = inState(element("span", {}, STATES[number.state][0]), number.state);
  return element(
    "tr", {},
    element("td", {}, element("label", {}, box, " ", number.text), " ", state),
    element("td", {}, number.headings.join(" · ") || wordsAround(number.key)),
    element("td", {}, source(number.offers[0])),
  );
}

/** Only the sure ones start ticked. `accept` is given the answers, by key, exactly as they were listed. */
export function offerMany(title, numbers, accept) {
  const doubtful = numbers.filter((number) => number.state !== "matches").length;
  document.getElementById("many-title").textContent = title;
  document.getElementById("many-note").textContent = doubtful
    ? `${doubtful} of these ${doubtful === 1 ? "is" : "are"} only possible, and so not ticked.`
    : "Read them first: a number that is bound to the wrong source looks checked.";
  dialog.querySelector("tbody").replaceChildren(...numbers.map(row));
  count();
  dialog.querySelector("form").onsubmit = (event) => {
    const answers = ticked().map((box) => [box.name, box.value]);
    dialog.close();
    if (event.submitter.value && answers.length) accept(Object.fromEntries(answers));
  };
  dialog.showModal();
}

dialog.onchange = count;
document.getElementById("many-all").onclick = tickAll;
dialog.onkeydown = (event) => {
  if (event.key === "a" && !event.ctrlKey && !event.metaKey) tickAll();
  if (event.key === "Enter" && event.repeat) event.preventDefault();
};
