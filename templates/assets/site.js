// Every page reads without this script. It adds the number panel, the hash check, filters and search.
"use strict";

const root = document.body.dataset.root || "./";
const [sources, values] = ["sources", "values"].map((id) => JSON.parse(document.getElementById(id)?.textContent ?? "{}"));
const fromDisk = location.protocol === "file:";

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The paper's own names in an expression, and the names in those: a result file has none of them.
function namesIn(expression, found = new Set()) {
  for (const name of expression.replace(/"[^"]*"|'[^']*'/g, "").match(/(?<![\w.])[A-Za-z_]\w*/g) ?? []) {
    if (Object.hasOwn(values, name) && !found.has(name)) namesIn(values[name], found.add(name));
  }
  return found;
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

  function open(target, title, content) {
    const again = target === opener;
    close(again);
    if (again) return;
    const button = element("button", { className: "close", type: "button", ariaLabel: "Close", onclick: () => close(true) }, "×");
    panel.replaceChildren(element("h2", {}, title), content, button);
    Object.assign(panel, { ariaLabel: title, hidden: false });
    const box = target.getBoundingClientRect();
    const left = Math.max(8, Math.min(box.left - 16, document.documentElement.clientWidth - panel.offsetWidth - 8));
    const above = box.bottom + panel.offsetHeight + 16 > innerHeight && box.top > panel.offsetHeight + 16;
    panel.style.left = `${left + scrollX}px`;
    panel.style.top = `${scrollY + (above ? box.top - panel.offsetHeight - 8 : box.bottom + 8)}px`;
    (opener = target).setAttribute("aria-expanded", "true");
    panel.focus({ preventScroll: true });
  }

  function factsOf(span) {
    const { value, expr, sources: names } = span.dataset;
    if (span.classList.contains("unsourced")) return [["Source", "none is given; nothing checks it"]];
    if (span.classList.contains("given")) return [["Declared as", expr], ["Source", "the author; nothing checks it"]];
    const access = (name) => ("closed" in span.dataset && sources[name]?.closed ? [["Access", sources[name].closed]] : []);
    const known = names.split(" ").flatMap((name) => [...access(name), ...(sources[name]?.facts ?? [["Source", name]])]);
    const meanings = [...namesIn(expr)].map((name) => ["Where", `${name} = ${values[name]}`]);
    if (expr.includes("hidden(")) meanings.push(["Hidden", "a label of the closed file, given by its place in it"]);
    return [...(value ? [["Unrounded", value]] : []), ["Expression", expr], ...meanings, ...known];
  }

  function trace(target, title, spans) {
    const rows = spans.flatMap(factsOf).map(([label, text]) => {
      const literal = /Expression|Where|SHA-256|entry/.test(label);
      return element("div", {}, element("dt", {}, label), element("dd", {}, literal ? element("code", {}, text) : text));
    });
    open(target, title, element("dl", { className: "facts" }, ...rows));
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
  panel.addEventListener("keydown", (event) => {
    // The panel sits at the end of the page, so leaving it goes back to where the reader was.
    const edge = event.shiftKey ? panel : panel.lastChild;
    if (event.key === "Tab" && event.target === edge) close(true);
  });
}

async function download(url) {
  const response = await fetch(url, { cache: "no-store" });
  if (!response.ok) throw new Error(`${url.split("/").pop()} could not be fetched`);
  const bytes = await response.arrayBuffer();
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  const hash = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return { hash, text: () => new TextDecoder().decode(bytes) };
}

async function stored(folder, hash, suffix = "") {
  const file = await download(`${root}ledger/${folder}/${hash.slice(0, 2)}/${hash}${suffix}`);
  if (file.hash !== hash) throw new Error(`the ledger’s file ${hash.slice(0, 12)} was changed`);
  return JSON.parse(file.text());
}

// The hash to compare with comes from the log, through the entry and its details, and not from this page.
async function rehash(source, log) {
  if (!log.includes(`${source.entry}  entries/`)) throw new Error("its run is not in the log");
  const { data } = await stored("objects", (await stored("entries", source.entry, ".json")).details);
  const recorded = (data.outputs ?? [data.output]).find((output) => output.name === source.name).sha256;
  if (source.files) return rehashFolder(source.files, recorded);
  await requireHash(source.url, recorded);
  return `matches the ledger, ${recorded.slice(0, 16)}`;
}

async function requireHash(url, recorded, path = "") {
  const { hash } = await download(url);
  if (hash !== recorded) throw new Error(`${path} differs from the ledger: ${hash.slice(0, 16)}, not ${recorded.slice(0, 16)}`.trim());
}

// A folder's object lists the record of each file, and an open file's record gives its hash.
async function rehashFolder(files, recorded) {
  const listed = new Set((await stored("objects", recorded)).files.map((file) => file.member));
  for (let start = 0; start < files.length; start += 16) {
    await Promise.all(files.slice(start, start + 16).map(async ([record, url]) => {
      if (!listed.has(record)) throw new Error(`${url.split("/").pop()} is not in the recorded folder`);
      const { path, sha256 } = await stored("objects", record);
      await requireHash(url, sha256, path);
    }));
  }
  const which = files.length < listed.size ? `every open file (${files.length} of ${listed.size})` : "every file";
  return `matches the ledger in ${which}, ${recorded.slice(0, 16)}`;
}

function setUpRehash(box) {
  const list = box.querySelector("ul");
  const say = (className, text) => list.append(element("li", { className }, text));
  box.hidden = false;
  box.querySelector("button").onclick = async () => {
    list.replaceChildren();
    if (fromDisk || !crypto.subtle) return say("", "This check needs the site on a web server, over HTTPS or on localhost.");
    const log = download(`${root}ledger/log.txt`);
    for (const source of Object.values(sources).filter((source) => source.entry)) {
      try {
        say("same", `✓ ${source.file} ${await rehash(source, (await log).text())}`);
      } catch (error) {
        say("different", `✗ ${source.file}: ${error.message}`);
      }
    }
  };
}

function setUpFilters(form) {
  const cards = [...document.querySelectorAll(".cards > li")];
  form.hidden = false;
  form.oninput = () => {
    const chosen = [...new FormData(form)].filter(([, word]) => word);
    for (const card of cards) {
      const facets = JSON.parse(card.dataset.facets);
      card.hidden = !chosen.every(([name, word]) => facets[name].includes(word));
    }
    form.querySelector("output").value = `${cards.filter((card) => !card.hidden).length} of ${cards.length} findings`;
  };
  form.oninput();
}

async function setUpSearch(form) {
  form.onsubmit = (event) => event.preventDefault();
  if (fromDisk) return;
  const [input, output, list] = [form.elements.q, form.querySelector("output"), document.getElementById("found")];
  const pagefind = await import(new URL(`${root}pagefind/pagefind.js`, location.href));
  const others = form.dataset.indexes.split(" ").slice(1);
  await Promise.all(others.map((name) => pagefind.mergeIndex(new URL(`${root}${name}/`, location.href).pathname)));
  output.value = "";
  input.oninput = async () => {
    const query = input.value;
    const { results } = await pagefind.search(query);
    const pages = await Promise.all(results.slice(0, 30).map((result) => result.data()));
    if (query !== input.value) return;
    output.value = query.trim() ? `${results.length} found${results.length > 30 ? "; the best 30 are shown" : ""}` : "";
    list.replaceChildren(...pages.map(({ meta, excerpt }) => {
      // The excerpt is taken as text: only Pagefind's own marks become elements.
      const pieces = excerpt.split(/<\/?mark>/).map((piece, at) => {
        const text = piece.replaceAll("&lt;", "<").replaceAll("&gt;", ">");
        return at % 2 ? element("mark", {}, text) : text;
      });
      const badge = element("span", { className: `badge is-${meta.standing}` }, meta.standing);
      const link = element("a", { href: `${root}${meta.number}/index.html` }, meta.title);
      return element("li", {}, element("p", { className: "about" }, meta.number, badge), element("h2", {}, link), element("p", {}, ...pieces));
    }));
  };
  input.value ||= new URLSearchParams(location.search).get("q") ?? "";
  input.focus();
  input.oninput();
}

function followReading(contents) {
  const links = [...contents.querySelectorAll("a")];
  addEventListener("scroll", () => {
    const passed = links.findLast((link) => document.getElementById(link.hash.slice(1)).getBoundingClientRect().top < 120);
    for (const link of links) link.ariaCurrent = link === passed ? "location" : null;
  }, { passive: true });
}

if (document.querySelector(".finding")) setUpPanel();
document.querySelectorAll(".rehash").forEach(setUpRehash);
document.querySelectorAll(".filters").forEach(setUpFilters);
document.querySelectorAll(".search").forEach(setUpSearch);
document.querySelectorAll(".contents").forEach(followReading);
