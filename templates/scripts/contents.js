// Marks the section that is being read.

function followReading(contents) {
  const links = [...contents.querySelectorAll("a")];
  addEventListener("scroll", () => {
    const passed = links.findLast((link) => document.getElementById(link.hash.slice(1)).getBoundingClientRect().top < 120);
    for (const link of links) link.ariaCurrent = link === passed ? "location" : null;
  }, { passive: true });
}

document.querySelectorAll(".contents").forEach(followReading);
