import { drawMasthead } from "./masthead.js";
import {
  announceAcceptances,
  announceTournamentGames,
  answerChallenges,
} from "./lobby/incoming.js";
import { showTurnAlerts } from "./match/turn-alert.js";
import { invitePage } from "./pages/invite.js";
import { lobbyPage } from "./pages/lobby.js";
import { matchPage } from "./pages/match.js";
import { unlessPrivate } from "./pages/private.js";
import { drawAfresh, go, lazily, startRouter } from "./router.js";
import { accountChanges } from "./session.js";
import { loadSettings } from "./settings.js";
import { socket } from "./socket.js";
import { attempt } from "./toast.js";

socket.status.listen(attempt((up) => up && socket.account && loadSettings()));
// Another tab has signed in or out.
addEventListener("storage", ({ key }) => key === "duelhall.token" && socket.connect());

drawMasthead();
showTurnAlerts();
answerChallenges();
announceAcceptances();
announceTournamentGames();
// Pages wait for the greeting, which tells who is here and clears a token that has been revoked.
await socket.connect();
accountChanges.listen((account) => (account ? drawAfresh() : go("/")));

/** @type {[RegExp, Page][]} */
const PAGES = [
  [/^\/$/, lobbyPage],
  [/^\/match\/([^/]+)$/, matchPage],
  [/^\/invite\/([^/]+)$/, invitePage],
  [/^\/decks$/, lazily(async () => (await import("./pages/decks.js")).decksPage)],
  [
    /^\/ladders(?:\/([^/]+))?$/,
    lazily(async () => (await import("./pages/ladders.js")).laddersPage),
  ],
  [/^\/players\/([^/]+)$/, lazily(async () => (await import("./pages/profile.js")).profilePage)],
  [/^\/history$/, lazily(async () => (await import("./pages/history.js")).historyPage)],
  [/^\/bots$/, lazily(async () => (await import("./pages/bots.js")).botsPage)],
  [
    /^\/tournaments(?:\/([^/]+))?$/,
    lazily(async () => (await import("./pages/tournaments.js")).tournamentsPage),
  ],
  [/^\/admin(?:\/([^/]+))?$/, lazily(async () => (await import("./pages/admin.js")).adminPage)],
];
/** These are for everyone, even on a private server. @type {[RegExp, Page][]} */
const ACCOUNT_PAGES = [
  [/^\/account$/, lazily(async () => (await import("./pages/account.js")).accountPage)],
  [/^\/join$/, lazily(async () => (await import("./pages/account.js")).joinPage)],
];
await startRouter([
  ...PAGES.map(([pattern, page]) => /** @type {[RegExp, Page]} */ ([pattern, unlessPrivate(page)])),
  ...ACCOUNT_PAGES,
]);
