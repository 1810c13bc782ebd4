// The index's filters.

const isSame = (one, other) => one?.toLowerCase() === other.toLowerCase();

function chooseFromAddress(select) {
  const asked = new URLSearchParams(location.search).get(select.name) ?? "";
  // A word that no finding has any longer still filters, so that an old link does not seem to match everything.
  const option = [...select.options].find(({ value }) => isSame(value, asked)) ?? select.appendChild(new Option(asked));
  option.selected = true;
}

function setUpFilters(form) {
  const cards = [...document.querySelectorAll(".cards > li")].map((card) => [card, JSON.parse(card.dataset.facets)]);
  function filter() {
    const chosen = [...new FormData(form)].filter(([, word]) => word);
    for (const [card, facets] of cards) {
      card.hidden = !chosen.every(([name, word]) => facets[name].some((own) => isSame(own, word)));
    }
    form.querySelector("output").value = `${cards.filter(([card]) => !card.hidden).length} of ${cards.length} findings`;
  }
  form.querySelectorAll("select").forEach(chooseFromAddress);
  form.hidden = false;
  form.oninput = () => (filter(), keepInAddress(form));
  filter();
}

document.querySelectorAll(".filters").forEach(setUpFilters);
