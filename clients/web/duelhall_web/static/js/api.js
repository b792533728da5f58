import { Channel } from "./channel.js";
import { recall } from "./storage.js";

/** The server has refused the remembered token on an HTTP request. @type {Channel<void>} */
export const tokenRefusals = new Channel();

/** A message of the server's, with a capital and a full stop. @param {string} message */
export const asSentence = (message) =>
  message[0].toUpperCase() + message.slice(1) + (/[.!?]$/.test(message) ? "" : ".");

/** Turns the field that a message begins with, such as `new_password`, into words. @param {string} message */
const withFieldInWords = (message) =>
  message.replace(/^[a-z][\w.]*(?=: | must | is missing)/, (field) => {
    const words = field.replace(/_(ms|at)$|\.\d+/g, "").replace(/[._]/g, " ");
    return /\.\d+$/.test(field) ? `an entry in ${words}` : words;
  });

/** The server's no, or its silence. The message is fit to show. */
export class Refusal extends Error {
  /** @param {{code: string, message: string}} failure */
  constructor({ code, message }) {
    super(asSentence(code === "bad_message" ? withFieldInWords(message) : message));
    this.code = code;
  }
}

export const unreachable = () =>
  new Refusal({ code: "unavailable", message: "the server cannot be reached just now" });

/** @param {string} method @param {string} path @param {unknown} [body] @returns {Promise<any>} */
export const api = (method, path, body) =>
  fetched(method, path, body, (response) => (response.status === 204 ? null : response.json()));

/**
 * A `body` that is a file goes as it is.
 * @param {string} method @param {string} path @param {unknown} body @param {(response: Response) => any} read
 */
export async function fetched(method, path, body, read) {
  // The server would take any of these for another route, and say that there is no such route.
  if (/%2F|\/\.{0,2}(\/|$)/.test(path.split("?")[0]))
    throw new Refusal({
      code: "not_found",
      message: "a name needs a letter or digit, and cannot have a / in it",
    });
  const isFile = body instanceof Blob;
  const headers = new Headers({ "Content-Type": isFile ? "text/csv" : "application/json" });
  const token = recall("token");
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
    throw unreachable();
  }
  // At /login it is the password that is refused.
  if (response.status === 401 && token && path !== "/login") tokenRefusals.emit();
  if (!response.ok) throw new Refusal(answer);
  return answer;
}

/** A tag for paths, which escapes what is put into them. @type {typeof String.raw} */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));
