// A chart's values under the pointer or a finger. Its data table gives the same to the keyboard.

const REACH = 16;
const MOST_AT_ONCE = 4;
const tip = element("div", { className: "tip", hidden: true, ariaHidden: "true" });
const ring = element("div", { className: "tip-ring", hidden: true });

function hide() {
  tip.hidden = ring.hidden = true;
}

// Marks that lie on one another are all given.
function nearest(spots, x, y) {
  const distances = spots.map(([left, top, right, bottom]) => Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom)));
  const least = distances.reduce((one, other) => Math.min(one, other), REACH);
  return spots.filter((_, at) => distances[at] <= least + 0.5);
}

function show(svg, spots, event) {
  const frame = svg.getBoundingClientRect();
  const scale = frame.width / svg.viewBox.baseVal.width;
  const found = nearest(spots, (event.clientX - frame.left) / scale, (event.clientY - frame.top) / scale);
  if (!found.length) return hide();
  // The words were escaped when the site was built, and may hold MathML.
  tip.replaceChildren(...found.slice(0, MOST_AT_ONCE).map((spot) => element("p", { innerHTML: spot[4] })));
  if (found.length > MOST_AT_ONCE) tip.append(element("p", {}, `and ${found.length - MOST_AT_ONCE} more here`));
  tip.hidden = ring.hidden = false;
  const [left, top, right, bottom] = found[0].slice(0, 4).map((side, at) => side * scale + (at % 2 ? frame.top : frame.left));
  const place = (part, x, y) => Object.assign(part.style, { left: `${x + scrollX}px`, top: `${y + scrollY}px` });
  place(ring, left, top);
  Object.assign(ring.style, { width: `${right - left}px`, height: `${bottom - top}px` });
  const across = Math.min(event.clientX - tip.offsetWidth / 2, document.documentElement.clientWidth - tip.offsetWidth - 8);
  place(tip, Math.max(8, across), top > tip.offsetHeight + 16 ? top - tip.offsetHeight - 14 : bottom + 14);
}

for (const svg of document.querySelectorAll("svg[data-spots]")) {
  let spots;
  document.body.append(ring, tip);
  svg.onpointermove = svg.onpointerdown = (event) => show(svg, (spots ??= JSON.parse(svg.dataset.spots)), event);
  svg.onpointerleave = (event) => event.pointerType === "touch" || hide();
}
addEventListener("pointerdown", hide, { capture: true });
addEventListener("resize", hide);
addEventListener("keydown", (event) => event.key === "Escape" && hide());
