// Calls the HTTP API of the `duelhall analyse` command that serves this page.

import { Refusal } from "/static/js/api.js";

/**
 * @param {string} route @param {object} body @param {AbortSignal} [signal] @returns {Promise<any>}
 */
export async function callApi(route, body, signal) {
  const headers = { "Content-Type": "application/json" };
  let response, answer;
  try {
    const request = { method: "POST", headers, body: JSON.stringify(body), signal };
    response = await fetch(`/api/${route}`, request);
    answer = await response.json();
  } catch {
    throw verbatimRefusal("there is no answer; is `duelhall analyse` still running?");
  }
  if (!response.ok) throw verbatimRefusal(answer.message);
  return answer;
}

/**
 * Return a `Refusal` that is not capitalised, as it may begin with a file's or a parameter's name.
 * @param {string} message
 */
export const verbatimRefusal = (message) =>
  Object.assign(new Refusal({ code: "", message }), { message });

/** @type {Welcome} */
export const config = await callApi("welcome", {});
