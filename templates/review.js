// The review page. The server draws every row; this moves among them and sends decisions.
const list = document.getElementById("rows");
const frame = document.getElementById("work");
const notice = document.getElementById("status");
const thisPile = document.querySelector("#piles [aria-current]");
const rows = () => [...list.querySelectorAll(".row")];
const field = (row, name) => row.querySelector(`[name=${name}]`);
const inputs = (row) => [field(row, "points"), field(row, "comment")].filter(Boolean);
const typed = (row) => ({ points: field(row, "points")?.value ?? "", comment: field(row, "comment").value });
const selected = () => rows().filter((row) => field(row, "selected")?.checked);
const used = [...document.getElementById("used").children].map((it) => ({ ...it.dataset, comment: it.textContent }));
const unsaved = new Set(); // rows with something typed that the server has not confirmed
const waitingKeys = []; // pressed during a save, and meant for the row that follows it
let moving = false;
let current;
let sending = Promise.resolve();

function tell(text, failed = false) {
  notice.textContent = text;
  notice.className = failed ? "failed" : "";
}

function showWork(address) {
  frame.contentWindow.location.replace(new URL(address, location));
}

function goTo(row) {
  if (!row || row === current) return;
  if (unsaved.has(current)) save([current]);
  current?.classList.remove("current");
  current = row;
  row.classList.add("current");
  offerComments(row);
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: row.offsetHeight > list.clientHeight - 100 ? "start" : "nearest" });
  showWork(row.dataset.evidence);
}

function offerComments(row) {
  const buttons = used.filter((it) => it.target === row.dataset.target).slice(0, 9).map((it) => {
    const button = Object.assign(document.createElement("button"), { name: "reuse", textContent: it.comment });
    button.dataset.points = it.points;
    return button;
  });
  row.querySelector(".reuse").replaceChildren(...buttons);
}

function decisionOf(row, changes) {
  const { assignment, student, target, hash, max } = row.dataset;
  const whose = { assignment: JSON.parse(assignment), student: JSON.parse(student), content_hash: hash };
  return { ...whose, target, max_points: Number(max), ...changes };
}

// Requests go one at a time, so that the last one made is the one that stands.
function send(decisions) {
  sending = sending.then(async () => {
    try {
      const response = await fetch(`marks?view=${list.dataset.view}`, { method: "POST", body: JSON.stringify(decisions) });
      const answer = await response.json();
      if (response.ok) answer.cards.forEach(redraw);
      tell(answer.error ?? notice.dataset.saved, !response.ok);
      return response.ok;
    } catch {
      tell(notice.dataset.failed, true);
      return false;
    }
  });
  return sending;
}

function redraw(html) {
  const fresh = document.createRange().createContextualFragment(html).querySelector(".row");
  const row = rows().find(({ dataset: it }) => it.student === fresh.dataset.student && it.target === fresh.dataset.target);
  if (!row) return;
  const [focused, draft] = [row.contains(document.activeElement) && document.activeElement.name, typed(row)];
  row.classList.toggle("open", fresh.classList.contains("open"));
  row.replaceChildren(...fresh.children);
  if (unsaved.has(row)) inputs(row).forEach((input) => (input.value = draft[input.name]));
  if (row === current) {
    offerComments(row);
    ((unsaved.has(row) && focused && field(row, focused)) || row).focus({ preventScroll: true });
  }
  thisPile.querySelector("b").textContent = list.querySelectorAll(".open").length || "";
}

async function save(targets, changes = {}) {
  const drafts = targets.filter((row) => unsaved.delete(row));
  const decisions = targets.map((row) => decisionOf(row, { ...typed(row), ...changes }));
  const saved = await send(decisions);
  targets.forEach((row) => row.classList.toggle("refused", !saved));
  if (!saved) drafts.forEach((row) => unsaved.add(row));
  const [{ target, points, comment }] = decisions;
  if (saved && comment && !used.some((it) => it.target === target && it.comment === comment)) {
    used.unshift({ target, points, comment });
    offerComments(current);
  }
  return saved;
}

// A selected row passes on its points, and its comment only if just written: an older one is that student's own.
function saveCurrent(changes = {}) {
  const { points, comment } = typed(current);
  const isNew = comment !== field(current, "comment").defaultValue;
  const shared = { ...(points && { points }), ...(isNew && { comment }), ...changes };
  return save(selected().includes(current) ? selected() : [current], shared);
}

async function saveAndGoOn(changes) {
  const confirms = current.querySelector(".stale") || (selected().includes(current) && typed(current).points);
  moving = true;
  const saved = !(changes || confirms || unsaved.has(current)) || (await saveCurrent(changes));
  moving = false;
  const keys = waitingKeys.splice(0);
  if (!saved) return;
  const all = rows();
  const at = all.indexOf(current);
  const next = [...all.slice(at + 1), ...all.slice(0, at)].find((row) => row.classList.contains("open"));
  if (!next) return leave(pilesAfter(1).find((pile) => pile.querySelector("b").textContent)?.href);
  goTo(next);
  keys.forEach(replay);
}

function replay(key) {
  const input = document.activeElement;
  if (moving) waitingKeys.push(key);
  else if (key.length === 1 && inputs(current).includes(input) && belongsTo(input, key)) type(input, input.value + key);
  else if (key === "Tab") field(current, "comment").focus();
  else if (key === "Backspace" && inputs(current).includes(input)) type(input, input.value.slice(0, -1));
  else if (key === "Enter" && input.matches("button")) input.click();
  else press(key);
}

function type(input, text) {
  input.value = text;
  input.focus();
  unsaved.add(current);
}

function pilesAfter(step) {
  const all = [...document.querySelectorAll("#piles a")];
  if (step < 0) all.reverse();
  const at = all.indexOf(thisPile);
  return [...all.slice(at + 1), ...all.slice(0, at)];
}

async function leave(address) {
  if (!address) return;
  for (const row of [...unsaved]) await save([row]);
  await sending;
  moving = !unsaved.size; // keys meant for the next page must not change this one
  location.href = address;
}

function select(targets, checked) {
  targets.filter((row) => field(row, "selected")).forEach((row) => (field(row, "selected").checked = checked));
  tell(selected().length ? notice.dataset.selected.replace("#", selected().length) : "");
}

function focusNext(selector) {
  const all = [...current.querySelectorAll(selector)];
  all[(all.indexOf(document.activeElement) + 1) % all.length]?.focus();
}

function discard() {
  unsaved.delete(current);
  current.classList.remove("refused");
  inputs(current).forEach((input) => (input.value = input.defaultValue));
  current.focus();
}

const scrollWork = (step) => frame.contentWindow.scrollBy(0, step * frame.clientHeight * 0.8);
const KEYS = {
  j: () => goTo(rows()[rows().indexOf(current) + 1]),
  k: () => goTo(rows()[rows().indexOf(current) - 1]),
  n: () => leave(pilesAfter(1)[0]?.href),
  p: () => leave(pilesAfter(-1)[0]?.href),
  v: () => leave(current.dataset.otherView),
  f: () => field(current, "points") && saveAndGoOn({ points: current.dataset.max }),
  c: () => field(current, "comment").focus(),
  r: () => focusNext("[name=reuse]"),
  d: () => focusNext("[data-finding]"),
  u: () => saveCurrent({ points: "", comment: "" }),
  x: () => select([current], !selected().includes(current)),
  a: () => (selected().length ? select(rows(), false) : select([...list.querySelectorAll(".open")], true)),
  "?": () => document.getElementById("keys").togglePopover(),
  Enter: () => saveAndGoOn(),
  Escape: discard,
};

function press(key) {
  if (/^\d$/.test(key) && field(current, "points")) type(field(current, "points"), key);
  else if (Object.hasOwn(KEYS, key)) KEYS[key]();
  else return false;
  return true;
}

// Whether the key is for the focused control. Points hold no letters, so there letters stay commands.
function belongsTo(control, key, shifted) {
  if (control.matches("textarea")) return key !== "Escape" && (key !== "Enter" || shifted);
  if (control.name === "points") return !Object.hasOwn(KEYS, key) && key !== " ";
  return control.matches("button, a, summary, input") && (key === "Enter" || key === " ");
}

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (moving) waitingKeys.push(key);
  else if (belongsTo(target, key, event.shiftKey)) return;
  else if (key === " ") scrollWork(event.shiftKey ? -1 : 1);
  else if (!press(key) || key === "Escape") return;
  event.preventDefault();
}

const CLICKS = {
  save: () => saveAndGoOn(),
  clear: KEYS.u,
  selected: () => select([], false),
  reuse: (button) => {
    type(field(current, "comment"), button.textContent);
    const points = field(current, "points");
    if (points) type(points, points.value || button.dataset.points);
    points?.select();
  },
};

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]");
  const control = event.target.closest("button, input");
  goTo(event.target.closest(".row"));
  if (link) {
    event.preventDefault();
    link.matches(".place") ? showWork(link.href) : leave(link.href);
  } else if (control?.dataset.finding) {
    const { finding, dismiss } = control.dataset;
    const decision = decisionOf(current, { target: finding, max_points: 0, dismissed: dismiss === "true" });
    if (await send([decision])) showWork(current.dataset.evidence);
  } else CLICKS[control?.name]?.(control);
});
document.addEventListener("keydown", onKey);
list.addEventListener("input", (event) => event.target.name !== "selected" && unsaved.add(current));
frame.addEventListener("load", () => frame.contentDocument?.addEventListener("keydown", onKey));
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

const asked = new URLSearchParams(location.search).get("row");
const isAsked = ({ dataset: it }) => asked === (list.dataset.view === "check" ? JSON.parse(it.student) : it.target);
goTo(rows().find(isAsked) ?? list.querySelector(".open") ?? rows()[0]);
thisPile.scrollIntoView({ block: "nearest" });
