// One request at a time. Keys that are pressed meanwhile are meant for what comes after it.
import { tell } from "./status.js";

const waitingKeys = [];
let replay = () => {};

export const isBusy = () => document.body.ariaBusy === "true";
export const postpone = (key) => waitingKeys.push(key);
export const replayWith = (handler) => (replay = handler);

export async function take(task) {
  if (isBusy()) return;
  document.body.ariaBusy = "true";
  try {
    await task();
  } catch (error) {
    waitingKeys.length = 0;
    tell(error.message, { failed: true });
    document.getElementById("card").classList.add("refused");
  }
  document.body.ariaBusy = "false";
  while (waitingKeys.length && !isBusy()) replay(waitingKeys.shift());
}
