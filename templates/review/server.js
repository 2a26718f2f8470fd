// Requests to `grade review`. A failure is thrown as an error whose message is for the assistant.
import { texts } from "./status.js";

export class Refusal extends Error {}

async function ask(address, options) {
  const response = await fetch(address, options).catch(() => null);
  if (response?.ok) return response;
  throw response?.status === 409 ? new Refusal((await response.json()).error) : new Error(texts.unreachable);
}

export async function get(address) {
  return (await ask(address)).text();
}

export async function post(address, body, options = {}) {
  return (await ask(address, { method: "POST", body: JSON.stringify(body), ...options })).json();
}
