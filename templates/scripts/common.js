// Every page reads without its script. The files of this folder are joined as assets/site.js, this one first.
"use strict";

const root = document.body.dataset.root || "./";
const [sources, values] = ["sources", "values"].map((id) => JSON.parse(document.getElementById(id)?.textContent ?? "{}"));
const fromDisk = location.protocol === "file:";

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

// So that reloading, going back and sharing the address all keep what a form holds.
function keepInAddress(form, state = null) {
  const address = new URL(location.href);
  for (const [name, words] of new FormData(form)) {
    if (words) address.searchParams.set(name, words);
    else address.searchParams.delete(name);
  }
  history.replaceState(state, "", address);
}
