// The page's one websocket. It matches answers to requests, and reconnects by itself.

import { Refusal, unreachableError } from "./api.js";
import { Emitter } from "./emitter.js";
import { readStored, writeStored } from "./storage.js";
import { pageResumed } from "./suspension.js";

// The close code with which the server turns a client away.
const REFUSED = 1008;
const MIN_RETRY_DELAY_MS = 300;
const MAX_RETRY_DELAY_MS = 3000;
const HELLO_TIMEOUT_MS = 20_000;
const PROBE_TIMEOUT_MS = 4000;
// During a match, this much silence is reason to probe.
const IDLE_MS = 10_000;

class Socket {
  /** @type {Account | null} */
  account = null;
  isUp = false;
  /** The latest state of each of the account's running matches. @type {Map<string, State>} */
  running = new Map();
  /** The open challenges to the account, by id. @type {Map<string, Challenge>} */
  challenges = new Map();
  /** Emits each message that is not the answer to a request. @type {Emitter<any>} */
  messages = new Emitter();
  /** True after each hello, false when the connection is lost. @type {Emitter<boolean>} */
  status = new Emitter();
  /** Emits the server's reason when it rejects the token. @type {Emitter<string>} */
  signedOut = new Emitter();

  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, {resolve: (ok: any) => void, reject: (why: Refusal) => void}>} */
  #pendingRequests = new Map();
  #lastId = 0;
  #closeReason = "";
  #retryDelayMs = MIN_RETRY_DELAY_MS;
  /** The next probe or reconnection. Any message from the server resets it. */
  #timer = 0;
  #isProbing = false;
  /**
   * The unfinished matches that this connection has heard of, watched ones too, except those
   * by correspondence.
   * @type {Set<string>}
   */
  #liveMatches = new Set();

  constructor() {
    pageResumed.listen((wasSuspended) => {
      // States that queued up during a suspension carry old clocks, even if the socket survived.
      if (!this.isUp || (wasSuspended && this.#liveMatches.size)) this.#reconnect();
      else this.probe();
    });
  }

  /** Open a new connection with the stored token. Resolves once the hello is accepted. */
  connect() {
    this.#drop();
    const url = `${location.origin.replace("http", "ws")}/ws`;
    const socket = (this.#socket = new WebSocket(url, "duelhall.v1.json"));
    socket.onopen = () => this.#sendHello();
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = ({ code, reason }) => {
      if (this.isUp) this.#closeReason = code === REFUSED ? reason : "";
      this.#drop();
      this.status.emit(false);
      this.#schedule(this.#retryDelayMs * (0.5 + Math.random() / 2), () => this.connect());
      this.#retryDelayMs = Math.min(2 * this.#retryDelayMs, MAX_RETRY_DELAY_MS);
    };
    this.#schedule(HELLO_TIMEOUT_MS, () => this.#reconnect());
    return this.ready();
  }

  /**
   * Send a request, and reconnect unless it is answered soon. A dead socket can look open for
   * minutes.
   */
  probe() {
    if (!this.isUp || this.#isProbing) return;
    this.#isProbing = true;
    // A page cannot send a ping, and this request is answered and changes nothing.
    this.send("unwatch", { match: "" });
    this.#schedule(PROBE_TIMEOUT_MS, () => this.#reconnect());
  }

  /** Resolve once the socket is connected. @returns {Promise<void>} */
  ready() {
    return new Promise((resolve) => {
      if (this.isUp) return resolve();
      const waiting = new AbortController();
      this.status.listen((up) => up && (waiting.abort(), resolve()), waiting.signal);
    });
  }

  /**
   * Send a request. Resolves to its `ok`, or rejects with a `Refusal`.
   * @param {string} type @param {object} [fields] @returns {Promise<any>}
   */
  request(type, fields) {
    return new Promise((resolve, reject) => {
      if (this.#socket?.readyState !== WebSocket.OPEN) return reject(unreachableError());
      const id = ++this.#lastId;
      this.#pendingRequests.set(id, { resolve, reject });
      this.#socket.send(JSON.stringify({ ...fields, type, id }));
    });
  }

  /**
   * Send a request and ignore its answer, even a refusal.
   * @param {string} type @param {object} [fields]
   */
  send(type, fields) {
    this.request(type, fields).catch(() => {});
  }

  #reconnect() {
    this.connect();
    this.status.emit(false);
  }

  /** @param {number} ms @param {() => unknown} action */
  #schedule(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }

  #resetIdleTimer() {
    this.#isProbing = false;
    this.#schedule(IDLE_MS, () => this.#liveMatches.size && this.probe());
  }

  async #sendHello() {
    this.#liveMatches.clear();
    this.running.clear();
    this.challenges.clear();
    try {
      await this.request("hello", { token: readStored("token") });
    } catch (refusal) {
      // The server closes the socket, and the next one is a spectator's.
      const { code, message } = /** @type {Refusal} */ (refusal);
      if (code !== "unauthorized") return;
      writeStored("token", null);
      // A ban's refusal has the operator's reason. Otherwise the close reason says more.
      this.signedOut.emit(/banned/.test(message) ? message : this.#closeReason || message);
      return;
    }
    this.isUp = true;
    this.#closeReason = "";
    this.#resetIdleTimer();
    this.#retryDelayMs = MIN_RETRY_DELAY_MS;
    this.status.emit(true);
  }

  /** @param {any} message */
  #receive(message) {
    if (this.isUp) this.#resetIdleTimer();
    const pending = this.#pendingRequests.get(message.id);
    if (pending) {
      this.#pendingRequests.delete(message.id);
      return message.type === "ok"
        ? pending.resolve(message)
        : pending.reject(new Refusal(message));
    }
    if (message.type === "welcome") this.account = message.account;
    if (message.type === "challenged") this.challenges.set(message.challenge, message);
    else if (message.type === "challenge_accepted") {
      const offer = this.challenges.get(message.challenge);
      if (offer) offer.accepted = message.accepted;
    } else this.challenges.delete(message.challenge);
    if (message.type === "state") {
      message.receivedAt = performance.now();
      const isLive = !message.result && !message.clock?.days;
      this.#liveMatches[isLive ? "add" : "delete"](message.match);
      if (message.result) this.running.delete(message.match);
      else if (message.seat !== null) this.running.set(message.match, message);
    }
    const running = message.type === "away" && this.running.get(message.match);
    if (running) Object.assign(running, { away: message.away, awayAt: performance.now() });
    this.messages.emit(message);
  }

  /** Close the connection without reconnecting, and reject its pending requests. */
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
    for (const { reject } of this.#pendingRequests.values()) reject(unreachableError());
    this.#pendingRequests.clear();
  }
}

export const socket = new Socket();
