// What is typed and not saved. The gradebook keeps it, and the browser does until it has arrived there.
import { post } from "./server.js";

const UNSENT = "unsent drafts";
const PAUSE = 150; // milliseconds
const drafts = JSON.parse(document.getElementById("view").dataset.drafts);
const unsent = JSON.parse(localStorage.getItem(UNSENT)) ?? {}; // null stands for a draft that is over
let sending = Promise.resolve();
let timer;
Object.assign(drafts, unsent);

const fieldsIn = (part) => [...part.querySelectorAll("[data-draft]")];
export const isChanged = (field) => field.value !== (field.dataset.saved ?? field.defaultValue);

function keep(field, text) {
  field.classList.toggle("changed", text !== null);
  if ((drafts[field.dataset.draft] ?? null) === text) return;
  drafts[field.dataset.draft] = unsent[field.dataset.draft] = text;
  localStorage.setItem(UNSENT, JSON.stringify(unsent));
  clearTimeout(timer);
  timer = setTimeout(flush, PAUSE);
}

export const note = (field) => keep(field, isChanged(field) ? field.value : null);
export const forget = (form) => fieldsIn(form).forEach((field) => keep(field, null));

export function restore() {
  for (const field of fieldsIn(document).filter((each) => drafts[each.dataset.draft] != null)) {
    field.value = drafts[field.dataset.draft];
    field.closest("details")?.setAttribute("open", "");
    note(field);
  }
}

export function flush(options) {
  sending = sending.then(() => send(options)).catch(() => {}); // they stay in the browser for the next try
  return sending;
}

async function send(options) {
  const sent = { ...unsent };
  if (!Object.keys(sent).length) return;
  await post("drafts", sent, options);
  for (const name in sent) if (unsent[name] === sent[name]) delete unsent[name];
  localStorage.setItem(UNSENT, JSON.stringify(unsent));
}

document.addEventListener("input", ({ target }) => target.dataset.draft && note(target));
addEventListener("pagehide", () => send({ keepalive: true }).catch(() => {}));
