// The panel that traces a number, a formula or an assertion to its source, or defines a term.

// The paper's own names in an expression, and the names in those: a result file has none of them.
function namesIn(expression, found = new Set()) {
  for (const name of expression.replace(/"[^"]*"|'[^']*'/g, "").match(/(?<![\w.])[A-Za-z_]\w*/g) ?? []) {
    if (Object.hasOwn(values, name) && !found.has(name)) namesIn(values[name], found.add(name));
  }
  return found;
}

const namesOfSources = (span) => span.dataset.sources?.match(/\S+/g) ?? [];

// A source in another finding is named as F1.run.
function quotedBy(span) {
  const numbers = namesOfSources(span).filter((name) => name.includes(".")).map((name) => name.split(".")[0]);
  return [...new Set(numbers)].map((number) => sources[number]).filter(Boolean);
}

// Each is a label, words, and perhaps a link.
function factsOf(span) {
  const { value, expr } = span.dataset;
  if (span.classList.contains("unsourced")) return [["Source", "none is given; nothing checks it"]];
  if (span.classList.contains("given")) return [["Declared as", expr], ["Source", "the author; nothing checks it"]];
  const access = (name) => ("closed" in span.dataset && sources[name]?.closed ? [["Access", sources[name].closed]] : []);
  const known = namesOfSources(span).flatMap((name) => [...access(name), ...(sources[name]?.facts ?? [["Source", name]])]);
  const meanings = [...namesIn(expr)].map((name) => ["Where", `${name} = ${values[name]}`]);
  if (expr.includes("hidden(")) meanings.push(["Hidden", "a label of the closed file, given by its place in it"]);
  const findings = quotedBy(span).flatMap(({ facts }) => facts);
  return [...(value ? [["Unrounded", value]] : []), ["Expression", expr], ...meanings, ...findings, ...known];
}

function row([label, text, href]) {
  const words = /Expression|Where|SHA-256|entry/.test(label) ? element("code", {}, text) : text;
  return element("div", {}, element("dt", {}, label), element("dd", {}, href ? element("a", { href }, words) : words));
}

function setUpPanel() {
  const panel = element("div", { className: "panel", hidden: true, tabIndex: -1, role: "dialog" });
  document.body.append(panel);
  for (const words of document.querySelectorAll(".needs-script")) words.hidden = false;
  let opener = null;

  function close(refocus) {
    if (!opener) return;
    opener.setAttribute("aria-expanded", "false");
    if (refocus) opener.focus();
    panel.hidden = true;
    opener = null;
  }

  function open(target, title, ...content) {
    const again = target === opener;
    close(again);
    if (again) return;
    const button = element("button", { className: "close", type: "button", ariaLabel: "Close", onclick: () => close(true) }, "×");
    panel.replaceChildren(element("h2", {}, title), ...content, button);
    Object.assign(panel, { ariaLabel: title, hidden: false });
    const box = target.getBoundingClientRect();
    const left = Math.max(8, Math.min(box.left - 16, document.documentElement.clientWidth - panel.offsetWidth - 8));
    const above = box.bottom + panel.offsetHeight + 16 > innerHeight && box.top > panel.offsetHeight + 16;
    panel.style.left = `${left + scrollX}px`;
    panel.style.top = `${scrollY + (above ? box.top - panel.offsetHeight - 8 : box.bottom + 8)}px`;
    (opener = target).setAttribute("aria-expanded", "true");
    panel.focus({ preventScroll: true });
    panel.scrollIntoView({ block: "nearest" });
  }

  function trace(target, title, spans) {
    const quoted = new Set(spans.flatMap(quotedBy));
    const warnings = [...quoted].filter(({ warning }) => warning).map(({ warning, is_grave }) => {
      return element("p", { className: `notice${is_grave ? " retracted" : ""}` }, warning);
    });
    open(target, title, ...warnings, element("dl", { className: "facts" }, ...spans.flatMap(factsOf).map(row)));
  }

  function selectable(target, action) {
    if (target.closest("a, [hidden]")) return;
    Object.assign(target, { tabIndex: 0, role: "button", ariaExpanded: "false", ariaHasPopup: "dialog", onclick: action });
    target.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      action();
    };
  }

  for (const number of document.querySelectorAll(".num")) {
    selectable(number, () => trace(number, number.textContent, [number]));
  }
  for (const formula of document.querySelectorAll(".formula")) {
    const numbers = [...formula.querySelectorAll(".num")];
    if (!numbers.length) continue;
    formula.ariaLabel = formula.querySelector("math").textContent;
    selectable(formula, () => trace(formula, numbers.map((number) => number.textContent).join(", "), numbers));
  }
  for (const assertion of document.querySelectorAll(".assertion")) {
    if (assertion.closest("a")) continue;
    const mark = element("span", { className: "holds", ariaLabel: "Checked assertion" });
    assertion.after(mark);
    selectable(mark, () => trace(mark, "These words hold while this is true", [assertion]));
  }
  for (const term of document.querySelectorAll("a.term")) {
    term.onclick = (event) => {
      event.preventDefault();
      const definition = document.getElementById(term.hash.slice(1)).cloneNode(true);
      definition.removeAttribute("id");
      open(term, "Definition", definition);
    };
  }
  addEventListener("keydown", (event) => event.key === "Escape" && close(true));
  addEventListener("click", (event) => panel.contains(event.target) || opener?.contains(event.target) || close(false));
  panel.addEventListener("click", (event) => event.target.closest("a") && close(false));
  panel.addEventListener("keydown", (event) => {
    // The panel sits at the end of the page, so leaving it goes back to where the reader was.
    const edge = event.shiftKey ? panel : panel.lastChild;
    if (event.key === "Tab" && event.target === edge) close(true);
  });
}

if (document.querySelector(".finding")) setUpPanel();
