// The search box and the choice of assignment hide what does not match. Without a script, all is shown.
const [search, chosen] = ["search", "chosen"].map((id) => document.getElementById(id));
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const rows = [...document.querySelectorAll(".sheet tbody tr, [data-row]")].map((row) => [
  row,
  plain(`${(row.querySelector(".pair > summary") ?? row).textContent} ${row.title}`),
]);

function filter() {
  const words = plain(search.value).split(/\s+/).filter(Boolean);
  for (const [row, text] of rows) row.hidden = !words.every((word) => text.includes(word));
  for (const part of document.querySelectorAll("[data-assignment]")) {
    const isOther = chosen.value !== "*" && part.dataset.assignment !== chosen.value;
    const hasMatch = part.querySelector(".sheet tbody tr:not([hidden]), [data-row]:not([hidden])");
    part.hidden = isOther || (words.length > 0 && !hasMatch);
  }
  document.body.classList.toggle("searching", words.length > 0);
  document.getElementById("no-match").hidden = !words.length || rows.some(([row]) => !row.closest("[hidden]"));
}

document.getElementById("filters").hidden = false;
search.addEventListener("input", filter);
chosen.addEventListener("change", filter);
filter();
