// Shows only the sites whose host or problems have every word that is typed in the filter box.
const box = document.querySelector("#filter input");
const sites = Array.from(document.querySelectorAll("article"), (row) => {
  const parts = row.querySelectorAll("h3, .problem > :first-child");
  return { row, text: Array.from(parts, (part) => part.textContent).join(" ").toLowerCase() };
});

box.addEventListener("input", () => {
  const words = box.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const { row, text } of sites) {
    row.hidden = !words.every((word) => text.includes(word));
  }
  for (const section of document.querySelectorAll("section")) {
    section.hidden = !section.querySelector("article:not([hidden])");
  }
  const shown = sites.filter(({ row }) => !row.hidden).length;
  const count = `${shown.toLocaleString("en")} of ${sites.length.toLocaleString("en")}`;
  document.querySelector("output").value = words.length ? count : "";
});
document.querySelector("#filter").hidden = !sites.length;
