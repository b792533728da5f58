// The page's entry point. It connects the socket, draws the header and starts the router.

import { drawSiteHeader } from "./site-header.js";
import {
  announceAcceptances,
  announceTournamentGames,
  announceChallenges,
  announceCorrespondence,
} from "./lobby/notifications.js";
import { countTurnsInTitle } from "./lobby/own-turns.js";
import { showTurnAlerts } from "./match/turn-alert.js";
import { lobbyPage } from "./pages/lobby.js";
import { requireAccess } from "./pages/private.js";
import { openCurrentPage, navigate, lazyPage, startRouter } from "./router.js";
import { accountChanges } from "./session.js";
import { loadSettings } from "./settings.js";
import { socket } from "./socket.js";
import { withErrorToast } from "./toast.js";

socket.status.listen(withErrorToast((up) => up && socket.account && loadSettings()));
// Another tab has signed in or out.
addEventListener("storage", ({ key }) => key === "duelhall.token" && socket.connect());

drawSiteHeader();
showTurnAlerts();
countTurnsInTitle();
announceChallenges();
announceCorrespondence();
announceAcceptances();
announceTournamentGames();
// Pages wait for the hello, which says who is signed in and clears a revoked token.
await socket.connect();
accountChanges.listen((account) => (account ? openCurrentPage() : navigate("/")));

/** @type {[RegExp, Page][]} */
const PAGES = [
  [/^\/$/, lobbyPage],
  [/^\/match\/([^/]+)$/, lazyPage(async () => (await import("./pages/match.js")).matchPage)],
  [/^\/invite\/([^/]+)$/, lazyPage(async () => (await import("./pages/invite.js")).invitePage)],
  [/^\/decks$/, lazyPage(async () => (await import("./pages/decks.js")).decksPage)],
  [
    /^\/ladders(?:\/([^/]+))?$/,
    lazyPage(async () => (await import("./pages/ladders.js")).laddersPage),
  ],
  [/^\/players\/([^/]+)$/, lazyPage(async () => (await import("./pages/profile.js")).profilePage)],
  [/^\/history$/, lazyPage(async () => (await import("./pages/history.js")).historyPage)],
  [/^\/bots(?:\/([^/]+))?$/, lazyPage(async () => (await import("./pages/bots.js")).botsPage)],
  [
    /^\/tournaments(?:\/([^/]+))?$/,
    lazyPage(async () => (await import("./pages/tournaments.js")).tournamentsPage),
  ],
  [/^\/admin(?:\/([^/]+))?$/, lazyPage(async () => (await import("./pages/admin.js")).adminPage)],
];
/** The pages that anyone may open, even on a private server. @type {[RegExp, Page][]} */
const ACCOUNT_PAGES = [
  [/^\/account$/, lazyPage(async () => (await import("./pages/account.js")).accountPage)],
  [/^\/join$/, lazyPage(async () => (await import("./pages/account.js")).joinPage)],
];
await startRouter([
  ...PAGES.map(([pattern, page]) => /** @type {[RegExp, Page]} */ ([pattern, requireAccess(page)])),
  ...ACCOUNT_PAGES,
]);
