// Finds a student by name, number or file.
import { get } from "./server.js";

const field = document.getElementById("search");
const found = document.getElementById("found");
let searching = Promise.resolve();

async function search() {
  const text = field.value.trim();
  const html = text && (await get(`search?${new URLSearchParams({ for: text })}`).catch(() => ""));
  if (text === field.value.trim()) found.innerHTML = html;
}

function close() {
  field.value = found.innerHTML = "";
  field.blur();
}

field.addEventListener("input", () => (searching = search()));
field.addEventListener("keydown", (event) => {
  event.stopPropagation(); // or Enter would also act on the card that it opens
  if (event.key === "Enter") searching.then(() => found.querySelector("a")?.click());
  if (event.key === "Escape") close();
});
document.addEventListener("click", ({ target }) => target !== field && found.innerHTML && close());
