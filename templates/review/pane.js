// The student's work beside the card.
const frame = document.getElementById("work");
const PAGE = 0.8; // of the pane's height
let shown = "";

export function show(address) {
  if (address && address !== shown) frame.contentWindow.location.replace(new URL(address, location));
  shown = address;
}

export function goTo(anchor) {
  frame.contentWindow.location.replace(new URL(shown.split("#")[0] + anchor, location));
}

export const scroll = (pages) => frame.contentWindow.scrollBy(0, pages * PAGE * frame.clientHeight);

export function onLoad(listener) {
  frame.addEventListener("load", () => frame.contentDocument && listener(frame.contentDocument));
}
