// A bot in plain JavaScript, with no dependency. It needs nothing but docs/bot-authors/protocol.md.
//
//   DUELHALL_TOKEN=dh_... node plain.mjs [LADDER] [http://127.0.0.1:8765]
//
// Node 22 has WebSocket built in; Node 20 needs --experimental-websocket.

const [ladder = "arcomage", server = "http://127.0.0.1:8765"] = process.argv.slice(2);
const url = `${server.replace(/^http/, "ws").replace(/\/$/, "")}/ws`;
const token = process.env.DUELHALL_TOKEN;

/** The whole strategy: any move, but a discard only if there is nothing else. */
function choose(state) {
  const plays = state.legal.filter((move) => !move.startsWith("discard:"));
  const moves = plays.length > 0 ? plays : state.legal;
  return moves[Math.floor(Math.random() * moves.length)];
}

const FINAL_CLOSE_CODES = [1008, 4001];
const PASSING_ERRORS = ["rate_limited", "unavailable"];
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 5000;

/** Our last move in each running match. A turn that is offered again gets the same answer. */
const lastMoves = new Map();

function connect(waitMs) {
  const socket = new WebSocket(url, "duelhall.v1.json");
  const unanswered = new Map();
  let nextId = 0;
  let lost = false;

  function request(message) {
    if (socket.readyState !== WebSocket.OPEN) return;
    const id = nextId++;
    unanswered.set(id, message);
    socket.send(JSON.stringify({ ...message, id }));
  }

  const handlers = {
    welcome({ account }) {
      console.log(`connected as ${account.name}`);
      waitMs = FIRST_WAIT_MS;
      request({ type: "join_ladder", ladder });
    },
    challenged({ challenge }) {
      request({ type: "accept", challenge });
    },
    state(state) {
      const { match, turn, legal, result } = state;
      if (result) {
        lastMoves.delete(match);
        let outcome = result.winner === state.seat ? "won" : "lost";
        if (result.reason === "aborted") outcome = "no result in";
        else if (result.winner === null && result.ranks[state.seat] === 1) outcome = "drew";
        console.log(`${outcome} ${match} by ${result.reason}`);
      } else if (legal.length > 0) {
        if (lastMoves.get(match)?.turn !== turn) {
          lastMoves.set(match, { type: "move", match, turn, move: choose(state) });
        }
        request(lastMoves.get(match));
      }
    },
    ok({ id }) {
      unanswered.delete(id);
    },
    error({ id, code, message, retry_after_ms = 1000 }) {
      const refused = unanswered.get(id);
      unanswered.delete(id);
      console.error(`${code}: ${message}`);
      if (refused && PASSING_ERRORS.includes(code)) setTimeout(request, retry_after_ms, refused);
    },
  };

  function reconnect({ code, reason }) {
    if (lost) return;
    lost = true;
    if (FINAL_CLOSE_CODES.includes(code)) {
      console.error(`the server closed the connection for good: ${reason || code}`);
      process.exit(1);
    }
    console.error(`no connection to ${url}; trying again in ${waitMs} ms`);
    setTimeout(connect, waitMs, Math.min(2 * waitMs, LONGEST_WAIT_MS));
  }

  socket.onopen = () => request({ type: "hello", token, version: "1" });
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    handlers[message.type]?.(message);
  };
  socket.onclose = reconnect;
  // Some versions of Node report a refused connection by this event alone.
  socket.onerror = reconnect;
}

if (!token) {
  console.error("set DUELHALL_TOKEN to the bot's token");
  process.exit(2);
}
connect(FIRST_WAIT_MS);
