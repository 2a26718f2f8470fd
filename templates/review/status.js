// The one line that says what became of the last change.
const line = document.getElementById("status");

export const texts = line.dataset;

export function tell(text = "", { failed = false } = {}) {
  line.textContent = text;
  line.className = failed ? "failed" : "";
}
