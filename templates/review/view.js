// Moves to a spot: the server draws it, and what the assistant had typed or ticked is put back.
import * as drafts from "./drafts.js";
import * as pane from "./pane.js";
import * as remarks from "./remarks.js";
import * as selection from "./selection.js";
import { get } from "./server.js";

const view = document.getElementById("view");
const spot = () => document.getElementById("spot");

export const address = () => spot().dataset.address;

export async function go(to) {
  await drafts.flush();
  const html = await get(`view${to}`);
  const { scrollTop, dataset: before } = spot();
  const queuesTop = document.getElementById("queues").scrollTop;
  const focused = document.activeElement.dataset.draft;
  view.innerHTML = html;
  if (spot().dataset.queue !== before.queue) selection.clear();
  settle();
  document.getElementById("queues").scrollTop = queuesTop;
  if (address() === before.address) spot().scrollTop = scrollTop;
  if (focused) view.querySelector(`[data-draft="${CSS.escape(focused)}"].changed`)?.focus();
}

export function settle() {
  history.replaceState(null, "", address());
  drafts.restore();
  selection.restore();
  remarks.restore();
  pane.show(spot().dataset.work);
}
