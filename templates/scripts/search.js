// Search. Pagefind finds words; asked loosely it also offers pages that only have the start of one, so it never is.

const A_PAGE = 20;
// As render/search_text.py spells the numbers that it indexes.
const NUMBER = /^[-−–+]?(\d[\d,]*\.?\d*|\.\d+)%?$/;
const spelled = (number) => number.replace(/[−–]/, "-").replace(/[+,%]|\.$/g, "").replace(/^(-?)\./, "$10.");

function termsOf(query) {
  const pieces = query.replace(/[“”]/g, '"').match(/"[^"]+"|[^\s"=<>≤≥]+/g) ?? [];
  const terms = pieces.map((piece) => piece.replace(/^["(@[]+|[")\],;:?!.]+$/g, "").trim());
  return [...new Set(terms.filter((term) => /[\p{L}\p{N}]/u.test(term)))];
}

// Pagefind only logs a part of an index that it cannot load, and then answers without it or never.
function failureToLoad() {
  return new Promise((_, reject) => {
    const log = console.error;
    console.error = (...words) => (log(...words), /Failed to load/.test(words[0]) && reject(new Error(words[0])));
  });
}

async function openIndexes(names) {
  const pagefind = await import(new URL(`${root}pagefind/pagefind.js`, location.href));
  await pagefind.options({ noWorker: true });
  await pagefind.init();
  await Promise.all(names.slice(1).map((name) => pagefind.mergeIndex(new URL(`${root}${name}/`, location.href).pathname)));
  return async (...asked) => (await pagefind.search(...asked)).results;
}

async function matchesOf(ask, term) {
  if (NUMBER.test(term)) return ask(null, { filters: { figure: spelled(term) + (term.endsWith("%") ? "%" : "") } });
  const [whole, loose] = await Promise.all([ask(`"${term}"`), ask(term)]);
  if (whole.length || /\s|^F\d+$/i.test(term)) {
    // Only a loose search ranks its results.
    const scores = new Map(loose.map(({ id, score }) => [id, score]));
    return whole.map((result) => ({ ...result, score: scores.get(result.id) ?? 0 }));
  }
  // A word may be half typed. What a word that no page has would also find is only a fallback, and no match.
  const fallbacks = new Map((await ask(`${term}qzxq`)).map(({ id, words }) => [id, String(words)]));
  return loose.filter(({ id, words }) => fallbacks.get(id) !== String(words));
}

// The findings that have every term. One that the query names by its number comes first.
async function search(ask, terms) {
  const [first = [], ...others] = await Promise.all(terms.map((term) => matchesOf(ask, term)));
  const scores = others.map((results) => new Map(results.map(({ id, score }) => [id, score])));
  const numbers = terms.filter((term) => /^F\d+$/i.test(term));
  const named = await Promise.all(numbers.map((term) => ask(null, { filters: { finding: term.toUpperCase() } })));
  const leading = new Set(named.flat().map(({ id }) => id));
  const total = ({ id, score }) => scores.reduce((sum, own) => sum + own.get(id), score);
  const found = first.filter(({ id }) => scores.every((own) => own.has(id)));
  return found.sort((one, other) => leading.has(other.id) - leading.has(one.id) || total(other) - total(one));
}

// The excerpt is taken as text: only Pagefind's own marks become elements.
function wordsAround({ excerpt }) {
  return excerpt.split(/<\/?mark>/).map((piece, at) => {
    const text = piece.replaceAll("&lt;", "<").replaceAll("&gt;", ">");
    return at % 2 ? element("mark", {}, text) : text;
  });
}

function numberAround({ content }, term) {
  const numbers = [...content.matchAll(/(?:(?<![\w)%])[-−+])?(?<![\w.])(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.\d+)?/g)];
  const found = numbers.find(([number]) => [spelled(number), spelled(number).replace("-", "")].includes(spelled(term)));
  if (!found) return null;
  const [before, after] = [content.slice(0, found.index), content.slice(found.index + found[0].length)];
  return [before.split(" ").slice(-15).join(" "), element("mark", {}, found[0]), after.split(" ").slice(0, 15).join(" ")];
}

function card(page, [term]) {
  const { number, title, standing } = page.meta;
  const badge = element("span", { className: `badge is-${standing.replaceAll(" ", "-")}` }, standing);
  const link = element("a", { href: `${root}${number}/index.html` }, title);
  const excerpt = (NUMBER.test(term) && numberAround(page, term)) || wordsAround(page);
  return element("li", {}, element("p", { className: "about" }, number, badge), element("h2", {}, link), element("p", {}, ...excerpt));
}

function setUpSearch(form) {
  form.onsubmit = (event) => event.preventDefault();
  if (fromDisk) return;
  const [input, output, list] = [form.elements.q, form.querySelector("output"), document.getElementById("found")];
  const more = element("button", { type: "button", className: "button", hidden: true }, "Show more");
  const [failure, opening] = [failureToLoad(), openIndexes(form.dataset.indexes.split(" "))];
  let latest = 0;

  async function answer(terms, wanted) {
    const results = await search(await opening, terms);
    return [results.length, await Promise.all(results.slice(0, wanted).map((result) => result.data()))];
  }

  async function update(wanted) {
    const [turn, terms] = [++latest, termsOf(input.value)];
    const [count, pages] = await Promise.race([failure, answer(terms, wanted)]).catch(() => [null, []]);
    if (turn !== latest) return;
    const shown = count > pages.length ? `; the first ${pages.length} are shown` : "";
    if (count === null) output.value = "The search index could not be loaded, so nothing was searched. Reload the page to try again.";
    else output.value = terms.length ? `${count} found${shown}` : "";
    list.replaceChildren(...pages.map((page) => card(page, terms)));
    more.hidden = !shown;
  }

  input.oninput = () => (update(A_PAGE), keepInAddress(form));
  more.onclick = async () => {
    const shown = list.children.length;
    keepInAddress(form, { wanted: shown + A_PAGE });
    await update(shown + A_PAGE);
    list.children[shown]?.querySelector("a").focus();
  };
  list.after(more);
  input.value ||= new URLSearchParams(location.search).get("q") ?? "";
  output.value = input.value && "Searching…";
  input.focus();
  update(history.state?.wanted ?? A_PAGE);
}

document.querySelectorAll(".search").forEach(setUpSearch);
