// A figure's link to its source scrolls there, where the page already shows it, and marks the words.

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-words]");
  const source = link?.pathname === location.pathname && document.getElementById(link.hash.slice(1));
  if (!source) return;
  event.preventDefault();
  const opener = document.getElementById("open-overview");
  if (source.closest("#board-overview") && opener.checkVisibility()) opener.click();
  source.scrollIntoView({ block: "center" });

  const words = source.querySelector(".words.plain")?.firstChild;
  const start = words?.data.indexOf(link.dataset.words) ?? -1;
  if (start < 0) return;
  const range = new Range();
  range.setStart(words, start);
  range.setEnd(words, start + link.dataset.words.length);
  CSS.highlights?.set("source", new Highlight(range));
});
