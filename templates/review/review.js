// The review page: which number is selected, and what each key does to it.

import { STATES, block, counted, description, element, inState, showNumber } from "./drawing.js";
import { Link } from "./link.js";
import { offerMany } from "./many.js";

const byId = (id) => document.getElementById(id);
const UNSETTLED = ["disagrees", "failing", "matches", "possible", "unsourced", "open"];
const GLANCE_MS = 800;
const QUESTIONS = {
  given: "What is it? Such as: window length",
  from: "Whose is it? Such as: Smith 2020",
  "=": "Its source: a result’s name and a path in it, as findings show lists them",
};

const numbers = new Map();
const stops = new Set(UNSETTLED);
/** Those whose choice is on its way to the server. */
const saving = new Set();
/** What has been typed of numbers, the latest last. */
const typed = [];
let order = [];
let news = { reading: 0, steps: 0 };
let selected = null;
/** The selected number as it was before a search last changed it, and when that was. */
let swapped = null;
let question = "";

const link = new Link(hear, (trouble) => {
  if (trouble) byId("progress").textContent = trouble;
  else showProgress();
});

// What the server says

function hear(latest) {
  const at = order.indexOf(selected?.key);
  news = latest;
  for (const number of news.numbers) numbers.set(number.key, number);
  if (news.blocks) {
    byId("blocks").replaceChildren(...news.blocks.map(block));
    order = [...byId("blocks").querySelectorAll("[id]")].map((button) => button.id);
  }
  for (const key of news.blocks ? order : news.numbers.map((number) => number.key)) {
    showNumber(byId(key), numbers.get(key));
  }
  byId("title").textContent = news.title;
  showErrors();
  showProgress();
  const key = selected?.key ?? location.hash.slice(1);
  const seen = selected;
  if (!order.includes(key)) {
    selected = null;
    select(order[Math.min(at, order.length - 1)] ?? nearest(1) ?? order[0]);
  } else if (!selected || news.blocks) select(key, { keepsQuestion: true });
  else if (selected !== numbers.get(key)) describe(key);
  if (seen?.offers.length && seen !== selected && !saving.has(key)) swapped = { seen, at: performance.now() };
  showChoices();
}

/** A key that lands just after these candidates changed was meant for what was there before. */
function isTooSoon(start, end) {
  const listed = (number) => number.offers.slice(start, end).map((offer) => offer.expression).join("\n");
  const tooSoon = swapped && performance.now() - swapped.at < GLANCE_MS && listed(swapped.seen) !== listed(selected);
  if (tooSoon) say("", "The candidates have just changed. Look again.");
  return tooSoon;
}

function showErrors() {
  const errors = byId("errors");
  errors.hidden = !news.errors.length;
  errors.open ||= !order.length;
  errors.firstChild.textContent = counted(news.errors.length, order.length ? "other error" : "error");
  errors.lastChild.replaceChildren(...news.errors.map((error) => element("pre", {}, error)));
  byId("search-failure").hidden = !news.search_failure || !order.length;
  byId("search-failure").textContent = `No candidates: ${news.search_failure}`;
}

function showProgress() {
  const counts = Object.fromEntries(Object.keys(STATES).map((state) => [state, 0]));
  for (const key of order) counts[numbers.get(key).state] += 1;
  const left = UNSETTLED.reduce((sum, state) => sum + counts[state], 0);
  const parts = [`${counts.checked} of ${order.length - counts.name} checked`, `${left || "none"} to review`];
  byId("progress").textContent = [...parts, ...(news.is_searching ? ["looking for candidates…"] : [])].join(" · ");
  for (const box of byId("stops").querySelectorAll("input")) {
    box.parentNode.lastChild.textContent = counts[box.name];
    box.parentNode.hidden = !counts[box.name];
  }
}

// The selection

function describe(key) {
  selected = numbers.get(key) ?? null;
  byId("selected").replaceChildren(...(selected ? description(selected, accept) : ["There is no number to review."]));
  showChoices();
}

function showChoices() {
  for (const button of document.querySelectorAll("#choices [data-does]")) {
    button.ariaDisabled = !canDo(button.dataset.does);
  }
}

function select(key, { keepsQuestion = false } = {}) {
  const earlier = byId("blocks").querySelector("[aria-current]");
  if (earlier) Object.assign(earlier, { ariaCurrent: null, tabIndex: -1 });
  if (!keepsQuestion) closeQuestion();
  if (key !== selected?.key) swapped = null;
  describe(key);
  if (!selected) return;
  const button = Object.assign(byId(key), { ariaCurrent: "true", tabIndex: 0 });
  if (!question) button.focus({ preventScroll: true });
  button.scrollIntoView({ block: "nearest", inline: "nearest" });
  history.replaceState(null, "", `#${key}`);
}

/** The next number to stop at in this direction, going round. */
function nearest(step) {
  const start = selected ? order.indexOf(selected.key) : -1;
  for (let moved = 1; moved <= order.length; moved += 1) {
    const key = order.at((start + step * moved) % order.length);
    if (stops.has(numbers.get(key).state) && !saving.has(key)) return key;
  }
}

function move(step) {
  select(nearest(step) ?? selected.key);
}

// Choices

function say(words, refusal = "") {
  byId("said").textContent = words;
  byId("refusal").textContent = refusal;
}

/** Moves on at once, and comes back if the choice is refused. */
async function choose(choice, keys, done, { stays = false, onRefusal } = {}) {
  const from = selected.key;
  say("");
  for (const key of keys) saving.add(key), byId(key).classList.add("saving");
  if (!stays && saving.has(from)) move(1);
  const reached = selected.key, wasUnsettled = stops.has(selected.state);
  const reply = await link.choose({ ...choice, reading: news.reading });
  for (const key of keys) saving.delete(key), byId(key)?.classList.remove("saving");
  if (!reply) return void byId("refusal").append(" A choice made after it was not saved.");
  if (reply.refusal) {
    if (order.includes(from)) select(from), onRefusal?.();
    return say("", reply.refusal);
  }
  const failing = keys.filter((key) => numbers.get(key)?.state === "failing").length;
  say(done + (failing ? ` The check now fails on ${keys.length > 1 ? failing : "it"}.` : ""));
  if (keys.includes(selected?.key)) describe(selected.key);
  // A declaration can cover other numbers, the next one among them.
  else if (selected?.key === reached && wasUnsettled && !stops.has(selected.state) && !question) move(1);
  showChoices();
}

function answer(said, done, options) {
  choose({ action: "answer", answers: { [selected.key]: said } }, [selected.key], `${selected.text} ${done}.`, options);
}

function accept(at) {
  const offer = selected?.offers[at];
  if (!offer || !isFree() || isTooSoon(at, at + 1)) return;
  answer(`= ${offer.expression}`, `is bound to ${offer.labels.join(" ") || offer.expression}`);
}

function reject() {
  if (isTooSoon()) return;
  const { key, text, source, offers } = selected, isAnswered = Boolean(selected.answer);
  const expressions = (source ? [source] : offers).map((offer) => offer.expression);
  const done = isAnswered ? `${text} has no source again.` : `The candidates for ${text} are rejected.`;
  choose({ action: "reject", key, expressions }, [key], done, { stays: isAnswered });
}

function ask(kind, words) {
  const earlier = typed.filter((each) => each.kind === kind && kind !== "=");
  const likely = earlier.findLast((each) => each.text === selected.text)?.words;
  const suggestions = { given: selected.headings.at(-1), "=": (selected.source ?? selected.offers[0])?.expression };
  question = kind;
  byId("asking").hidden = false;
  byId("asking").querySelector("label").textContent = QUESTIONS[kind];
  byId("earlier").replaceChildren(...[...new Set(earlier.map((each) => each.words))].map((each) => new Option(each)));
  byId("words").value = words ?? likely ?? suggestions[kind] ?? "";
  byId("words").focus();
  byId("words").select();
}

function closeQuestion() {
  question = "";
  byId("asking").hidden = true;
}

function tell(kind, words) {
  typed.push({ kind, words, text: selected.text });
  const done = { given: `is declared: ${words}`, from: `is from ${words}`, "=": `is bound to ${words}` }[kind];
  closeQuestion();
  answer(`${kind} ${words}`, done, { onRefusal: () => ask(kind, words) });
}

function acceptable(keys, states) {
  return keys.filter((key) => !saving.has(key)).map((key) => numbers.get(key)).filter((n) => states.includes(n.state));
}

function inTable() {
  const cells = byId(selected.key)?.closest("table")?.querySelectorAll("[id]") ?? [];
  return acceptable([...cells].map((button) => button.id), ["matches", "possible"]);
}

function acceptMany(title, listed) {
  const { reading } = news;
  if (!listed.length) return say("No number is left whose source is sure.");
  offerMany(title, listed, (answers) => {
    const keys = Object.keys(answers);
    if (reading !== news.reading) return say("", "The files were saved meanwhile, so nothing was written.");
    choose({ action: "answer", answers }, keys, `${counted(keys.length, "number")} bound.`);
  });
}

async function undo() {
  const reply = await link.choose({ action: "undo" });
  if (!reply || reply.refusal) return say("", reply?.refusal ?? byId("refusal").textContent);
  select(reply.keys.find((key) => order.includes(key)) ?? selected?.key);
  say(`Undone, for ${reply.keys.length > 1 ? counted(reply.keys.length, "number") : (selected?.text ?? "one number")}.`);
}

const isFree = () => selected && !saving.has(selected.key);
const hasOffer = () => selected.offers.some((offer) => !offer.is_rejected);
const step = (by) => select(order.at((order.indexOf(selected.key) + by) % order.length));

/** For each: its key, what it does, and when it can. */
const ACTIONS = {
  accept: ["Enter", () => accept(0), () => isFree() && hasOffer()],
  reject: ["r", reject, () => isFree() && (selected.answer || hasOffer())],
  given: ["d", () => ask("given"), isFree],
  from: ["f", () => ask("from"), isFree],
  name: ["n", () => answer("name", "is a name"), () => isFree() && selected.state !== "name"],
  expression: ["e", () => ask("="), isFree],
  again: [".", () => tell(typed.at(-1).kind, typed.at(-1).words), () => isFree() && typed.length],
  table: ["t", () => acceptMany("Accept this table", inTable()), () => selected && inTable().length],
  paper: ["s", () => acceptMany("Accept the sure ones", acceptable(order, ["matches"])), () => selected],
  undo: ["u", undo, () => news.steps || saving.size],
  next: ["j", () => move(1), () => selected],
  previous: ["k", () => move(-1), () => selected],
  right: ["ArrowRight", () => step(1), () => selected],
  left: ["ArrowLeft", () => step(-1), () => selected],
  help: ["?", () => byId("help").showModal(), () => true],
  cancel: ["Escape", () => select(selected.key), () => question],
  ...Object.fromEntries([0, 1, 2, 3, 4].map((at) => [at, [`${at + 1}`, () => accept(at), isFree]])),
};
const MAY_REPEAT = ["next", "previous", "right", "left"];
const canDo = (name) => Boolean(ACTIONS[name][2]());

document.addEventListener("keydown", (event) => {
  const name = Object.keys(ACTIONS).find((each) => ACTIONS[each][0] === event.key), { target } = event;
  if (!name || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const isOwnKey =
    (target.closest("#asking") && name !== "cancel") ||
    (name === "accept" && target.matches("a, summary, input, button")) ||
    (event.key.startsWith("Arrow") && target.matches(".scroll"));
  if (isOwnKey) return;
  event.preventDefault();
  // A key that is held down must not decide numbers that nobody has seen.
  if (canDo(name) && (!event.repeat || MAY_REPEAT.includes(name))) ACTIONS[name][1]();
});

document.addEventListener("click", ({ target }) => {
  const name = target.closest("[data-does]")?.dataset.does;
  if (target.matches("#blocks [id]")) select(target.id);
  else if (name && canDo(name)) ACTIONS[name][1]();
});

byId("asking").onsubmit = (event) => {
  event.preventDefault();
  const words = byId("words").value.trim();
  if (words) tell(question, question === "=" ? words.replace(/^=\s*/, "") : words);
};

for (const [state, [word]] of Object.entries(STATES)) {
  const box = element("input", { type: "checkbox", name: state, checked: stops.has(state) });
  box.onchange = () => (box.checked ? stops.add(state) : stops.delete(state));
  const sample = inState(element("span", {}, word), state);
  byId("stops").append(element("label", { hidden: true }, box, sample, element("span")));
}

addEventListener("beforeunload", (event) => saving.size && event.preventDefault());
link.listen();
