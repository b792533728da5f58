// The one websocket of the page. It reconnects by itself.

import { Refusal, unreachable } from "./api.js";
import { Channel } from "./channel.js";
import { recall, remember } from "./storage.js";
import { returns } from "./suspension.js";

// The close code with which the server turns a client away.
const REFUSED = 1008;
const FIRST_WAIT_MS = 300;
const LONGEST_WAIT_MS = 3000;
const GREETING_TIMEOUT_MS = 20_000;
const PROBE_TIMEOUT_MS = 4000;
// During a match, this much silence is reason to probe.
const IDLE_MS = 10_000;

class Socket {
  /** @type {Account | null} */
  account = null;
  isUp = false;
  /** The latest state of each of the account's running matches. @type {Map<string, State>} */
  running = new Map();
  /** The challenges that the account can answer now, by id. @type {Map<string, Challenge>} */
  challenges = new Map();
  /** @type {Channel<any>} */
  messages = new Channel();
  /** True after each hello, false when the connection is lost. @type {Channel<boolean>} */
  status = new Channel();
  /** The server no longer accepts the token. It carries the server's reason. @type {Channel<string>} */
  signedOut = new Channel();

  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, {resolve: (ok: any) => void, reject: (why: Refusal) => void}>} */
  #asked = new Map();
  #lastId = 0;
  #closeReason = "";
  #waitMs = FIRST_WAIT_MS;
  /** Whatever is due unless the server is heard first: a probe, or a new connection. */
  #timer = 0;
  #isProbing = false;
  /** The unfinished matches that this connection has heard of, watched ones too. @type {Set<string>} */
  #live = new Set();

  constructor() {
    returns.listen((wasSuspended) => {
      // States that queued up during a suspension carry old clocks, even if the socket survived.
      if (!this.isUp || (wasSuspended && this.#live.size)) this.#reconnect();
      else this.probe();
    });
  }

  /** Connects afresh, under the token that is now remembered. Resolves once greeted. */
  connect() {
    this.#drop();
    const url = `${location.origin.replace("http", "ws")}/ws`;
    const socket = (this.#socket = new WebSocket(url, "duelhall.v1.json"));
    socket.onopen = () => this.#greet();
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = ({ code, reason }) => {
      if (this.isUp) this.#closeReason = code === REFUSED ? reason : "";
      this.#drop();
      this.status.emit(false);
      this.#after(this.#waitMs * (0.5 + Math.random() / 2), () => this.connect());
      this.#waitMs = Math.min(2 * this.#waitMs, LONGEST_WAIT_MS);
    };
    this.#after(GREETING_TIMEOUT_MS, () => this.#reconnect());
    return this.ready();
  }

  /** Reconnects unless the server shows soon that it is there. A dead socket can look open for minutes. */
  probe() {
    if (!this.isUp || this.#isProbing) return;
    this.#isProbing = true;
    // A page cannot send a ping, and this request is answered and changes nothing.
    this.tell("unwatch", { match: "" });
    this.#after(PROBE_TIMEOUT_MS, () => this.#reconnect());
  }

  /** @returns {Promise<void>} */
  ready() {
    return new Promise((resolve) => {
      if (this.isUp) return resolve();
      const waiting = new AbortController();
      this.status.listen((up) => up && (waiting.abort(), resolve()), waiting.signal);
    });
  }

  /** @param {string} type @param {object} [fields] @returns {Promise<any>} */
  request(type, fields) {
    return new Promise((resolve, reject) => {
      if (this.#socket?.readyState !== WebSocket.OPEN) return reject(unreachable());
      const id = ++this.#lastId;
      this.#asked.set(id, { resolve, reject });
      this.#socket.send(JSON.stringify({ ...fields, type, id }));
    });
  }

  /** For a request whose failure leaves nothing to do. @param {string} type @param {object} [fields] */
  tell(type, fields) {
    this.request(type, fields).catch(() => {});
  }

  #reconnect() {
    this.connect();
    this.status.emit(false);
  }

  /** @param {number} ms @param {() => unknown} action */
  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }

  #noteSignOfLife() {
    this.#isProbing = false;
    this.#after(IDLE_MS, () => this.#live.size && this.probe());
  }

  async #greet() {
    this.#live.clear();
    this.running.clear();
    this.challenges.clear();
    try {
      await this.request("hello", { token: recall("token") });
    } catch (refusal) {
      // The server closes the socket, and the next one is a spectator's.
      const { code, message } = /** @type {Refusal} */ (refusal);
      if (code !== "unauthorized") return;
      remember("token", null);
      // A ban's refusal has the operator's reason. For the rest, the close was more exact.
      this.signedOut.emit(/banned/.test(message) ? message : this.#closeReason || message);
      return;
    }
    this.isUp = true;
    this.#closeReason = "";
    this.#noteSignOfLife();
    this.#waitMs = FIRST_WAIT_MS;
    this.status.emit(true);
  }

  /** @param {any} message */
  #receive(message) {
    if (this.isUp) this.#noteSignOfLife();
    const asked = this.#asked.get(message.id);
    if (asked) {
      this.#asked.delete(message.id);
      return message.type === "ok" ? asked.resolve(message) : asked.reject(new Refusal(message));
    }
    if (message.type === "welcome") this.account = message.account;
    if (message.type === "challenged") this.challenges.set(message.challenge, message);
    else this.challenges.delete(message.challenge);
    if (message.type === "state") {
      message.receivedAt = performance.now();
      this.#live[message.result ? "delete" : "add"](message.match);
      if (message.result) this.running.delete(message.match);
      else if (message.seat !== null) this.running.set(message.match, message);
    }
    this.messages.emit(message);
  }

  #drop() {
    if (this.#socket) {
      const old = this.#socket;
      old.onmessage = old.onclose = null;
      // Closing one that is still connecting is reported as an error.
      old.onopen = () => old.close();
      if (old.readyState === WebSocket.OPEN) old.close();
    }
    this.#socket = null;
    this.isUp = this.#isProbing = false;
    for (const { reject } of this.#asked.values()) reject(unreachable());
    this.#asked.clear();
  }
}

export const socket = new Socket();
