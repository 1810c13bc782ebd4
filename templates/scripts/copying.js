// The button that copies a finding's BibTeX.

function addCopyButton(listing) {
  const said = element("span", { role: "status", className: "muted" });
  const button = element("button", { type: "button", className: "button" }, "Copy the BibTeX");
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(listing.textContent);
      said.textContent = "Copied.";
    } catch {
      // There is no clipboard over plain HTTP, and a browser may refuse it.
      getSelection().selectAllChildren(listing);
      said.textContent = "It is selected; copy it from there.";
    }
  };
  listing.after(element("p", { className: "copy" }, button, " ", said));
}

document.querySelectorAll("#cite pre").forEach(addCopyButton);
