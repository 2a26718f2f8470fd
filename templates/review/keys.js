// A key presses the control that names it in `data-key`. A key in a field is only ever typing.
import * as pane from "./pane.js";
import { tell, texts } from "./status.js";
import { isBusy, postpone, replayWith } from "./turns.js";

const FIELD = "textarea, select, input:not([type=checkbox])";
const STARTS_A_NUMBER = /^[\d.,+-]$/;
const MAY_REPEAT = ["j", "k", " "];
const PAUSE = 1000; // milliseconds without a key, after which stray words are over
let stray = { at: -Infinity };

const controlOf = (key) => document.querySelector(`[data-key="${CSS.escape(key)}"]`);

function focus(field) {
  field.closest("details")?.setAttribute("open", "");
  field.focus();
  if (field.matches("input")) field.select();
  else field.setSelectionRange(field.value.length, field.value.length);
}

function type(field, text) {
  field.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

// A sentence, or a number of points, that is typed outside a field must not run key by key.
function strayText({ key, timeStamp }) {
  if (timeStamp - stray.at < PAUSE) return stray.text;
  if (controlOf(key)) return "";
  if (STARTS_A_NUMBER.test(key)) return controlOf("1") ? texts.numbers : "";
  return /^\p{L}$/u.test(key) ? texts.typing : "";
}

// Whether the key was a command.
function command(event) {
  const { key, shiftKey, repeat, timeStamp } = event;
  const [control, points, text] = [controlOf(key), document.querySelector("#decision [name=points]"), strayText(event)];
  if (text) {
    stray = { at: timeStamp, text };
    tell(text, { failed: true });
  } else if (repeat && !MAY_REPEAT.includes(key)) return true;
  else if (key === " ") pane.scroll(shiftKey ? -1 : 1);
  else if (control?.matches(FIELD)) focus(control);
  else if (control) control.click();
  else if (points && STARTS_A_NUMBER.test(key)) {
    focus(points);
    type(points, key);
  } else return false;
  return true;
}

// Whether the key was taken. The rest is typing.
function inField(field, { key, ctrlKey, metaKey }) {
  if (key === "Escape") field.blur();
  else if (key === "Enter" && (ctrlKey || metaKey)) field.form?.requestSubmit();
  else return false;
  return true;
}

function onKey(event) {
  const { key, target } = event;
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && key !== "Enter";
  const isEditing = key.length === 1 || ["Enter", "Escape", "Backspace", "Tab"].includes(key);
  if (isShortcut || event.isComposing || !isEditing) return;
  const isControls = ["Enter", " "].includes(key) && target.matches("a, button, summary, [type=checkbox]");
  if (isBusy()) postpone(event);
  else if (target.matches(FIELD) ? !inField(target, event) : isControls || key === "Tab" || !command(event)) return;
  event.preventDefault();
}

// The browser has missed this key, so what it would have done in a field is done here.
function replay(event) {
  const [field, { key }] = [document.activeElement, event];
  if (!field.matches(FIELD)) return command(event);
  if (inField(field, event)) return;
  if (key === "Tab") [...(field.form?.elements ?? [])].find((each, n, all) => all[n - 1] === field)?.focus();
  else if (key === "Enter" && !field.matches("textarea")) field.form?.requestSubmit();
  else if (field.matches("select")) return;
  else if (key === "Backspace") {
    field.setSelectionRange(Math.max(field.selectionStart - (field.selectionStart === field.selectionEnd), 0), field.selectionEnd);
    type(field, "");
  } else type(field, key === "Enter" ? "\n" : key);
}

replayWith(replay);
document.addEventListener("keydown", onKey);
pane.onLoad((work) => work.addEventListener("keydown", onKey));
