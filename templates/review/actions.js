// What a click or a form sends to the server.
import * as drafts from "./drafts.js";
import * as pane from "./pane.js";
import * as selection from "./selection.js";
import { post, Refusal } from "./server.js";
import { tell } from "./status.js";
import { take } from "./turns.js";
import * as view from "./view.js";

const decisionForm = () => document.getElementById("decision");
const onwardAddress = () => `${view.address()}&onward`;

function visit(address) {
  take(async () => {
    tell();
    await view.go(address);
  });
}

function send(path, body, { form, onward }) {
  take(async () => {
    tell();
    const answer = await post(path + view.address(), body).catch(async (error) => {
      if (error instanceof Refusal) await view.go(view.address()); // to show what stands now
      throw error;
    });
    if (form) drafts.forget(form);
    if (onward) selection.clear();
    await view.go(answer.address ?? (onward ? onwardAddress() : view.address()));
    tell(answer.said);
  });
}

// Only what was changed is sent, so that a new comment leaves the points alone.
function decide(change, onward) {
  const form = decisionForm();
  const fields = [...form.querySelectorAll("[data-draft]")].filter(drafts.isChanged);
  const changes = { ...Object.fromEntries(fields.map((field) => [field.name, field.value])), ...change };
  if (!Object.keys(changes).length) return visit(onwardAddress());
  send("marks", selection.subjectsOf(form).map((subject) => ({ ...subject, ...changes })), { form, onward });
}

function submit(form) {
  const filled = [...form.elements].filter((field) => field.name && (field.value || !("optional" in field.dataset)));
  const { anchor, ...typed } = Object.fromEntries(filled.map((field) => [field.name, field.value]));
  const withTyped = (body) => ({ ...body, ...typed, ...JSON.parse(anchor || "{}") });
  const body = JSON.parse(form.dataset.body);
  send(form.dataset.post, Array.isArray(body) ? body.map(withTyped) : withTyped(body), { form, onward: "onward" in form.dataset });
}

function insertComment(text) {
  const field = decisionForm().elements.comment;
  field.value = [field.value.trim(), text].filter(Boolean).join("\n");
  field.focus();
  drafts.note(field);
}

function discard() {
  decisionForm().reset();
  drafts.forget(decisionForm());
}

function follow(link, event) {
  const href = link.getAttribute("href");
  if (!/^[?#]/.test(href) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (href.startsWith("#")) pane.goTo(href);
  else visit(href);
  link.blur();
}

function press(button) {
  const { change, post: path, body, onward, insert } = button.dataset;
  if (change || path) button.blur(); // or Enter would press it again
  if (change) decide(JSON.parse(change), onward !== undefined);
  else if (path) send(path, JSON.parse(body), { onward: onward !== undefined });
  else if (insert !== undefined) insertComment(button.textContent);
  else if ("discard" in button.dataset) discard();
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("a[href], button");
  if (control?.matches("a")) follow(control, event);
  else if (control) press(control);
});
document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target === decisionForm()) decide({}, true);
  else submit(event.target);
});
