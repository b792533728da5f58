// The types of the protocol's messages as the page uses them, and of a game's board.js.

type Child = Node | string | number | null | undefined | false | Child[];
type Deck = string[][];
type Options = Record<string, string | boolean | number>;
/** With `days`, each move has the whole of `initial_ms`. */
type Clock = { initial_ms: number; increment_ms: number; days?: number };
/** A preview's result and the analysis page's may have no `ranks`. */
type Result = { winner: number | null; reason: string; ranks?: number[] };
type Account = { name: string; kind: "human" | "bot"; guest?: boolean; operator?: boolean };
type GameEvent = { type: string; [field: string]: any };
/** `move` is null if it is a secret from the viewer, or if the seat only left the match. */
type SeatMove = { seat: number; move: string | null };
/** A step, by its first move. `moves` has them all, unless there was exactly one. */
type LastMove = SeatMove & { events: GameEvent[]; moves?: SeatMove[] };
/** The last step of a game whose moves are all public and made one at a time. */
type PublicMove = LastMove & { move: string };
type ShownRating = { rating: number; provisional: boolean };
type SeatOut = { seat: number; rank: number; reason: string };
type Preview = { move: string; events: GameEvent[]; info: any; result: Result | null };
type Terms = { game: string; options: Options; clock: Clock | null; rated: boolean; pool?: string };
type Offer = Terms & { deck?: string | Deck; seats?: number; listed?: boolean };
type Challenge = Terms & {
  challenge: string;
  challenger: string;
  rules: string;
  /** The challenger, then the opponents. */
  players: string[];
  accepted: string[];
  /** The match that this asks to play again. */
  rematch?: string;
};
type Invitation = Terms & {
  id: string;
  host: string;
  seats: number;
  expires_at: string;
  match: string | null;
  listed: boolean;
  /** The players whom it names, if it is a correspondence challenge. */
  challenged: string[];
  accepted: string[];
};
type Ladder = { name: string; game: string; seats: number; house: boolean; clock: Clock | null };
type OnlinePlayer = { name: string; kind: string; games: string[] | null; hosted?: boolean };
type Point = { match: string; finished_at: string; rating: number; deviation: number };

interface Settings {
  animation_ms: number;
  move_pause_ms: number;
  theme: "system" | "light" | "dark";
  publish_notes: boolean;
}

interface State extends Terms {
  match: string;
  tournament?: string;
  players: string[];
  rules: string;
  challenge?: string;
  commitment: string;
  seed?: string;
  seat: number | null;
  turn: number;
  to_move: number;
  /** The seats whose move is awaited. */
  movers: number[];
  /** The seats that the match has gone on without. */
  out?: SeatOut[];
  view: any;
  legal: string[];
  /** Words for each of `legal`, if the moves' own names say little. */
  labels?: string[];
  seen?: any;
  info?: any;
  clocks: number[] | null;
  paused?: boolean;
  /** The seats that offer a draw. */
  draw_offers?: number[];
  /** What this seat may ask for now. */
  may?: ("offer_draw" | "abort" | "hint")[];
  /** The seats that are disconnected, and how long until each loses by it. */
  away?: { seat: number; left_ms: number | null }[];
  ratings?: (ShownRating | null)[];
  /** The earlier matches of a run of rematches, with the score by this match's seats. */
  series?: { games: number; score: number[] };
  /** The turn of another match that this one plays on from. */
  origin?: { match: string; turn: number };
  /** The game's rules have changed since, so the state has no view for a board. */
  boardless?: boolean;
  last: LastMove | null;
  result: Result | null;
  /** Added by the page: when the state arrived, which is when its clocks were accurate. */
  receivedAt?: number;
  /** Added by the page: when `away` arrived, if that was after the state. */
  awayAt?: number;
}

interface Lobby {
  house: OnlinePlayer[];
  players: OnlinePlayer[];
  matches: { id: string; game: string; players: string[]; turn: number; rated: boolean }[];
  queues: { game: string; seats: number; waiting: number }[];
  queue_clock: Clock;
  waiting: Waiting[];
}

interface Level {
  level: number;
  name: string;
  bot: string;
  bots: string[];
  can_be_rated: boolean;
}

/** People who wait for opponents, in the queue or at a listed invitation. */
interface Waiting extends Terms {
  invitation: string | null;
  seats: number;
  players: { name: string; kind: string; rating: ShownRating | null }[];
}

interface GameOnOffer {
  id: string;
  title: string;
  rules: string;
  pool: string;
  pools: Record<string, string>;
  built_in_pools: string[];
  options: Record<string, Options[string][]>;
  has_decks: boolean;
  has_sandbox: boolean;
  seat_counts: number[];
  /** Whether it has ladders and house bots without an operator asking. */
  is_featured: boolean;
  can_preview: boolean;
  can_review: boolean;
  /** The built-in bots to play against, weakest first. */
  levels: Level[];
}

interface SavedDeck {
  id: string;
  game: string;
  name: string;
  cards: Deck;
  selected: boolean;
  problems: string[];
}

interface Guide {
  game: string;
  title: string;
  summary: string;
  how_to_play: string[];
  endings: Record<string, string>;
  /** The reasons after which the highest of `view.scores` wins. */
  score_endings?: string[];
  options: Record<string, Record<string, string>>;
  cards: Record<string, { name: string; text: string; [field: string]: any }>;
  deck?: { stacks: number; most: number; text: string };
  board: string | null;
  cover?: string | null;
  /** What the game calls each seat. */
  sides?: string[];
  [field: string]: any;
}

/** What the match page gives a board: the game's guide, and ways to preview and make moves. */
interface Table {
  guide: Guide;
  /** The seat to draw nearest to the viewer: their own, or 0 for a spectator. */
  near: number;
  /** Return the element with a player's name and clock, for the board to place. */
  plate(seat: number): HTMLElement;
  /** Send a move to the server. */
  play(move: string): void;
  /** Ask what each move would do. The list is empty if the turn has passed. */
  preview(moves: string[]): Promise<Preview[]>;
}

/** One match's board, as `createBoard` returns it. */
interface Board {
  element: HTMLElement;
  /**
   * Draw a state and mark `state.last`. `state.legal` is empty unless a move is wanted now. One turn
   * may be shown several times, as seats move or leave, and a selection should survive that.
   */
  show(state: State): void;
  /** Animate `state.last.events` on the previous state, taking `stepMs` for each step. */
  animate(state: State, stepMs: number, signal: AbortSignal): Promise<void>;
  /** Return the instruction for the player who is to move. */
  prompt(state: State): string;
  /**
   * Mark a move that `seat` could make in the state shown, or no move. It is called after every
   * `show`, and `state.legal` may be empty.
   */
  suggest?(move: string | null, seat: number): void;
  /**
   * Draw the viewer's move as made. It is called after every `show`: with the move until its turn
   * is over, and otherwise with null, which takes back a move that was refused. `animate` should
   * not repeat what this has drawn.
   */
  showPending?(move: string | null): void;
  /** Turn the board round, or back. The sides keep their colours. A `show` follows. */
  flip?(isFlipped: boolean): void;
}

/** The sounds that a step can make. */
type StepSound = "move" | "capture" | "promote" | "card" | "discard" | "build" | "hit" | "reveal";

/** What the match page gives the review and the guided game. */
interface MatchView {
  id: string;
  table: Table;
  boardModule: BoardModule;
  /** The board's element. */
  element: HTMLElement;
  /** Aborts when the user leaves the page. */
  signal: AbortSignal;
  /** Every state so far, by turn. */
  readonly states: State[];
  /** The turn on the board. */
  readonly shown: number;
  /** Whether the board is at rest on the latest state. */
  readonly isCurrent: boolean;
  goTo(turn: number): void;
  /** Go back to turn `from`, and follow the match only past turns for which `isHeld` is false. */
  hold(from: number, isHeld: (turn: number) => boolean): void;
  /** Draw the board again, and go on if the turn shown is no longer held. */
  redraw(): void;
  /** Call `listener` whenever the board has been drawn, which may be often for one turn. */
  onShow(listener: () => void): void;
  /** Mark a move on the board whenever `turn` is shown. It replaces the last one; null clears it. */
  suggest(suggestion: { turn: number; seat: number; move: string } | null): void;
  /** Put `content` at the end of the move list's entry for the step from `turn`. */
  markMove(turn: number, content: Child): void;
  /** Name a move that could be made at `turn`, in a few words. */
  nameMove(move: string, turn: number): string;
}

/** What a game's `web/board.js` exports. */
interface BoardModule {
  createBoard(table: Table): Board;
  /** Return a step's entry in the move list. */
  describe(before: State, after: State, table: Table): Child;
  /** Name a legal move in a few words, shown while it is being sent. */
  nameMove?(move: string, state: State, table: Table): string;
  /** Name the sound of the step that led to `after`. Without this, it is "move". */
  sound?(after: State): StepSound;
  /** Draw a bot's note on a move. Return nothing to show the note as text. */
  drawNote?(text: string, after: State, table: Table): Child;
  /** Load the lessons of the guided first game. */
  lessons?(): Promise<Lessons>;
  /** The board's keys and what they do, for How to play. */
  keys?: [keys: string, does: string][];
  /** Draw the game's picture in the lobby. */
  emblem?(): Child;
  /** Draw a card in the deck editor. */
  cardFace?(id: string, guide: Guide): HTMLElement;
  /** Draw a card's tooltip in the deck editor. */
  cardDetail?(id: string, guide: Guide): Child;
  /** The path of a stylesheet to load before the board is drawn. */
  stylesheet?: string;
  /** Return the analysis page's position editor. It passes each new position to `onChange`. */
  editor?(position: any, table: Table, onChange: (position: any) => void): Promise<HTMLElement>;
}

/** Builds one page of the site. `signal` aborts when the user leaves it. */
type Page = (argument: string, signal: AbortSignal) => Promise<{ title: string; body: Child }>;

/** One upload of a hosted bot. */
interface BotVersion {
  number: number;
  status: "queued" | "building" | "passed" | "rejected";
  live: boolean;
  label: string | null;
  games: string[] | null;
  filename: string;
  size: number;
  uploaded_at: string;
  problem: string | null;
  frozen_for: string[];
}

/** A bot's uploads, newest first, and whether and where it plays. */
interface Hosting {
  name: string;
  status: "none" | "waiting" | "online" | "pausing" | "paused";
  paused: boolean;
  live: number | null;
  problem: string | null;
  ladders: string[];
  tournaments: string[];
  versions: BotVersion[];
}

/** What the server offers to the person who is signed in, and their bots that have an upload. */
interface HostingOverview {
  may_upload: boolean;
  reason: string | null;
  runners: number;
  move_ms: number;
  limits: Record<"archive_bytes" | "unpacked_bytes" | "files" | "versions" | "match_logs", number>;
  ladders: { name: string; game: string }[];
  tournaments: { name: string; game: string }[];
  bots: Hosting[];
}

/** A bot's account, as its owner sees it. */
interface OwnBot {
  name: string;
  online: boolean;
  hosted: boolean;
  benched: { reason: string; until: string | null } | null;
  tokens: { id: string; created_at: string }[];
}
