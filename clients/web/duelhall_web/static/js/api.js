// Calls the server's HTTP API, and turns each failure into a `Refusal`.

import { Emitter } from "./emitter.js";
import { readStored } from "./storage.js";

/** Emits when the server rejects the stored token on an HTTP request. @type {Emitter<void>} */
export const tokenRefusals = new Emitter();

/**
 * Give a server message a capital letter and a full stop.
 * @param {string} message
 */
export const asSentence = (message) =>
  message[0].toUpperCase() + message.slice(1) + (/[.!?]$/.test(message) ? "" : ".");

/**
 * Turns the field that a message begins with, such as `new_password`, into words.
 * @param {string} message
 */
const humanizeFieldName = (message) =>
  message.replace(/^[a-z][\w.]*(?=: | must | is missing)/, (field) => {
    const words = field.replace(/_(ms|at)$|\.\d+/g, "").replace(/[._]/g, " ");
    return /\.\d+$/.test(field) ? `an entry in ${words}` : words;
  });

/** A request that the server refused or did not answer. Its message is fit to show. */
export class Refusal extends Error {
  /** @param {{code: string, message: string}} failure */
  constructor({ code, message }) {
    super(asSentence(code === "bad_message" ? humanizeFieldName(message) : message));
    this.code = code;
  }
}

export const unreachableError = () =>
  new Refusal({ code: "unavailable", message: "the server cannot be reached just now" });

/**
 * Call a route under /api/v1 and return its JSON.
 * @param {string} method @param {string} path @param {unknown} [body] @returns {Promise<any>}
 */
export const api = (method, path, body) =>
  fetchApi(method, path, body, (response) => (response.status === 204 ? null : response.json()));

/**
 * Call a route under /api/v1 and return `read(response)`. A file body is sent as it is, and any
 * other as JSON.
 * @param {string} method
 * @param {string} path
 * @param {unknown} body
 * @param {(response: Response) => any} read
 */
export async function fetchApi(method, path, body, read) {
  // The server would take any of these for another route, and say that there is no such route.
  if (/%2F|\/\.{0,2}(\/|$)/.test(path.split("?")[0]))
    throw new Refusal({
      code: "not_found",
      message: "a name needs a letter or digit, and cannot have a / in it",
    });
  const isFile = body instanceof Blob;
  const headers = new Headers({
    "Content-Type": isFile ? "application/octet-stream" : "application/json",
  });
  const token = readStored("token");
  if (token) headers.set("Authorization", `Bearer ${token}`);
  let response, answer;
  try {
    response = await fetch(`/api/v1${path}`, {
      method,
      headers,
      body: isFile ? body : JSON.stringify(body),
    });
    answer = await (response.ok ? read(response) : response.json());
  } catch {
    // A proxy refuses with a page of its own.
    if (response?.status === 413)
      throw new Refusal({
        code: "too_large",
        message: "that is too large for the proxy in front of the server; tell the operator",
      });
    throw unreachableError();
  }
  // At /login it is the password that is refused.
  if (response.status === 401 && token && path !== "/login") tokenRefusals.emit();
  if (!response.ok) throw new Refusal(answer);
  return answer;
}

/** A template tag that URL-encodes each value put into a path. @type {typeof String.raw} */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));
