// The students who are ticked. A decision on one of them is a decision on all of them.
import { tell, texts } from "./status.js";

const subjects = new Map(); // by work
const boxes = () => [...document.querySelectorAll("#rows input")];

export const clear = () => subjects.clear();

export function restore() {
  for (const box of boxes().filter((each) => subjects.has(each.value))) {
    box.checked = true;
    subjects.set(box.value, JSON.parse(box.dataset.subject));
  }
}

export function subjectsOf(form) {
  const isSelected = document.querySelector("#rows .current input")?.checked;
  return isSelected ? [...subjects.values()] : [JSON.parse(form.dataset.subject)];
}

document.addEventListener("change", ({ target }) => {
  if (!boxes().includes(target)) return;
  if (target.checked) subjects.set(target.value, JSON.parse(target.dataset.subject));
  else subjects.delete(target.value);
  target.blur(); // or Enter and Space would be the box's
  tell(subjects.size ? texts.selected.replace("#", subjects.size) : "");
});
