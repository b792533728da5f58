import { drawMasthead } from "./masthead.js";
import { announceTournamentGames, answerChallenges } from "./lobby/incoming.js";
import { decksPage } from "./pages/decks.js";
import { invitePage } from "./pages/invite.js";
import { lobbyPage } from "./pages/lobby.js";
import { matchPage } from "./pages/match.js";
import { drawAfresh, go, lazily, startRouter } from "./router.js";
import { accountChanges } from "./session.js";
import { loadSettings } from "./settings.js";
import { socket } from "./socket.js";
import { attempt } from "./toast.js";

socket.status.listen(attempt((up) => up && socket.account && loadSettings()));
// Another tab has signed in or out.
addEventListener("storage", ({ key }) => key === "duelhall.token" && socket.connect());

drawMasthead();
answerChallenges();
announceTournamentGames();
// Pages wait for the greeting, which tells who is here and clears a token that has been revoked.
await socket.connect();
accountChanges.listen((account) => (account ? drawAfresh() : go("/")));
await startRouter([
  [/^\/$/, lobbyPage],
  [/^\/match\/([^/]+)$/, matchPage],
  [/^\/invite\/([^/]+)$/, invitePage],
  [/^\/decks$/, decksPage],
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
  [/^\/account$/, lazily(async () => (await import("./pages/account.js")).accountPage)],
  [/^\/join$/, lazily(async () => (await import("./pages/account.js")).joinPage)],
  [/^\/admin(?:\/([^/]+))?$/, lazily(async () => (await import("./pages/admin.js")).adminPage)],
]);
