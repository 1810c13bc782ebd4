// Numbers, passages and sources as elements. The author's words only ever become text nodes.

export const STATES = {
  disagrees: ["disagrees", "Its place names a source, and that value does not round to it. If that is its source, mend the number in your editor."],
  failing: ["fails", "It stops the check. Mend the number, or reject its source."],
  matches: ["sure", "Not checked until you accept it. Its place names this source."],
  possible: ["possible", "Not checked. Some values fit, and none is surely its source."],
  unsourced: ["no source", "Not checked. No source was found for it."],
  open: ["waiting", "Its candidates are being looked for."],
  rejected: ["rejected", "Not checked. You rejected its best candidate."],
  checked: ["checked", "It is this value, rounded."],
  declared: ["declared", "Not checked. You have said what it is."],
  name: ["name", "It is taken for no quantity."],
};

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function inState(made, state) {
  made.dataset.state = state;
  return made;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// A line may break between a real button and the bracket before it.
function runs(parts) {
  return parts.map((run) => (run.key ? element("span", { role: "button", id: run.key, tabIndex: -1 }) : run));
}

export function block({ kind, runs: words, rows, header_rows: heads }) {
  if (kind !== "table") return element(kind === "heading" && words.some(Boolean) ? "h2" : "p", {}, ...runs(words));
  const row = (cells, at) =>
    element("tr", {}, ...cells.map((cell) => {
      const isHead = at < heads && cell.runs.some((run) => run.key || run.trim());
      return element(isHead ? "th" : "td", { colSpan: cell.span }, ...runs(cell.runs));
    }));
  const table = element("table", {}, element("tbody", {}, ...rows.map(row)));
  const caption = element("figcaption", {}, ...runs(words));
  return element("figure", {}, caption, element("div", { className: "scroll", tabIndex: 0 }, table));
}

export function showNumber(button, number) {
  inState(button, number.state).textContent = number.text;
  button.classList.toggle("faulty", Boolean(number.problem) && number.state !== "failing");
  button.ariaLabel = `${number.text}, ${STATES[number.state][0]}`;
}

export function source(offer) {
  const files = offer.files.length > 2 ? [offer.files[0], counted(offer.files.length - 1, "other file")] : offer.files;
  return element(
    "span", { className: "origin" },
    element("b", {}, offer.value), " ",
    ...offer.labels.flatMap((label) => [element("span", { className: "label" }, label), " "]),
    element("small", {}, files.join(" and ")),
  );
}

function explained(offer) {
  const reason = offer.is_rejected ? "You rejected this." : offer.reason;
  return [source(offer), reason && element("small", { className: "reason" }, reason)];
}

export function description(number, accept) {
  const [word, meaning] = STATES[number.state];
  const offers = number.offers.map((offer, at) => {
    const button = element("button", { type: "button", title: offer.expression, onclick: () => accept(at) });
    button.append(element("kbd", {}, `${at + 1}`), element("span", {}, ...explained(offer)));
    return element("li", { className: offer.is_rejected ? "struck" : "" }, button);
  });
  const written = number.answer || (offers.length && !number.offers[0].is_rejected && `= ${number.offers[0].expression}`);
  return [
    element("h2", {}, number.text, " ", inState(element("span", {}, word), number.state)),
    element("p", { className: "where" }, [...number.headings, number.place].join(" · ")),
    element("p", { className: "meaning" }, meaning),
    number.problem && element("p", { className: "notice retracted" }, number.problem),
    number.source && element("p", {}, source(number.source)),
    offers.length && element("ol", { id: "offers" }, ...offers),
    written && element("code", {}, written),
  ].filter(Boolean);
}
