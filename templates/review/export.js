// Writes the files for the LMS, and offers them.
import { post } from "./server.js";
import { take } from "./turns.js";
import { address } from "./view.js";

const element = (tag, fields) => Object.assign(document.createElement(tag), fields);

async function exportGrades() {
  const { files, printed } = await post(`export${address()}`, null);
  const links = files.map((name) => element("a", { href: `export/${encodeURIComponent(name)}`, textContent: name }));
  document.getElementById("exported").replaceChildren(...links, element("pre", { textContent: printed }));
}

document.addEventListener("click", ({ target }) => target.closest("#export") && take(exportGrades));
