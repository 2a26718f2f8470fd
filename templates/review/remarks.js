// The place of a remark: the words that are selected in the work, or else the cell that was clicked.
import { note } from "./drafts.js";
import * as pane from "./pane.js";

const form = () => document.getElementById("remark");
let picked = ""; // not a draft until the remark has words

export function restore() {
  picked = form()?.elements.anchor.value ?? "";
  draw();
}

function draw() {
  const shown = form()?.querySelector(".passage");
  if (shown) shown.textContent = picked && JSON.parse(picked).shown;
}

function keep() {
  const { anchor, comment } = form().elements;
  anchor.value = comment.value && picked;
  note(anchor);
}

function pick(work) {
  const selection = work.getSelection();
  const piece = selection.anchorNode?.parentElement?.closest(".piece");
  if (!piece || !form()) return;
  work.querySelector(".picked")?.classList.remove("picked");
  piece.classList.add("picked");
  const place = JSON.parse(work.getElementById("top").dataset.places)[piece.id.slice(1)];
  const quote = selection.toString().trim();
  picked = JSON.stringify({ place, quote, shown: quote || `${piece.querySelector(".content").innerText.slice(0, 80)}…` });
  if (quote) form().closest("details").open = true;
  keep();
  draw();
}

pane.onLoad((work) => work.addEventListener("selectionchange", () => pick(work)));
document.addEventListener("input", ({ target }) => target.form === form() && keep());
