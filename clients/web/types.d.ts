// The protocol as the page uses it, and what a game's board.js must export.

type Child = Node | string | number | null | undefined | false | Child[];
type Deck = string[][];
type Options = Record<string, string | boolean | number>;
type Clock = { initial_ms: number; increment_ms: number };
type Result = { winner: number | null; reason: string };
type Account = { name: string; kind: "human" | "bot"; guest?: boolean; operator?: boolean };
type GameEvent = { type: string; [field: string]: any };
type LastMove = { seat: number; move: string; events: GameEvent[] };
type Preview = { move: string; events: GameEvent[]; info: any; result: Result | null };
type Terms = { game: string; options: Options; clock: Clock | null; rated: boolean; pool?: string };
type Offer = Terms & { deck?: string | Deck };
type Challenge = Terms & { challenge: string; challenger: string; rules: string };
type Invitation = Terms & { id: string; host: string; expires_at: string; match: string | null };
type Present = { name: string; kind: string; games: string[] | null };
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
  view: any;
  legal: string[];
  seen?: any;
  info?: any;
  clocks: number[] | null;
  paused?: boolean;
  /** The game's rules have changed since, so the state has no view for a board. */
  boardless?: boolean;
  last: LastMove | null;
  result: Result | null;
  /** Added by the page: when it came over the socket, which is when its clocks were true. */
  receivedAt?: number;
}

interface Lobby {
  house: Present[];
  players: Present[];
  matches: { id: string; game: string; players: string[]; turn: number; rated: boolean }[];
  queued: Record<string, number>;
  queue_clock: Clock;
}

interface GameOnOffer {
  id: string;
  title: string;
  rules: string;
  pool: string;
  pools: Record<string, string>;
  options: Record<string, Options[string][]>;
  has_decks: boolean;
  has_sandbox: boolean;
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
  /** The reasons after which the higher of `view.scores` wins. */
  score_endings?: string[];
  options: Record<string, Record<string, string>>;
  cards: Record<string, { name: string; text: string; [field: string]: any }>;
  deck?: { stacks: number; most: number; text: string };
  board: string | null;
  /** What the game calls each seat. */
  sides?: string[];
  [field: string]: any;
}

/** What the match page lends to a board. */
interface Table {
  guide: Guide;
  /** The seat drawn nearest: the viewer's own, or 0. */
  near: number;
  /** A player's name and clock, for the board to place. */
  plate(seat: number): HTMLElement;
  play(move: string): void;
  /** Empty if the match has moved on. */
  preview(moves: string[]): Promise<Preview[]>;
}

interface Board {
  element: HTMLElement;
  /** `state.legal` is empty unless a move is wanted now. Marks `state.last`. */
  show(state: State): void;
  /** Plays `state.last.events` on the state before it, taking `beat` ms for each step. */
  animate(state: State, beat: number, signal: AbortSignal): Promise<void>;
  /** What to tell the player to move. */
  prompt(state: State): string;
}

interface BoardModule {
  createBoard(table: Table): Board;
  /** One entry of the move list. */
  describe(before: State, after: State, table: Table): Child;
  /** A legal move in a few words, for while it is being sent. */
  nameMove?(move: string, state: State, table: Table): string;
  /** A bot's note on that move as a picture, or nothing if it should stay text. */
  drawNote?(text: string, after: State, table: Table): Child;
  /** The board's keys and what they do, for How to play. */
  keys?: [keys: string, does: string][];
  /** A picture for the lobby. */
  emblem?(): Child;
  /** A card for the deck editor. */
  cardFace?(id: string, guide: Guide): HTMLElement;
  cardDetail?(id: string, guide: Guide): Child;
  stylesheet?: string;
  /** Sets up a position by pointing, on the analysis page. `onChange` gets each new one. */
  editor?(position: any, table: Table, onChange: (position: any) => void): Promise<HTMLElement>;
}

/** `signal` aborts when the reader leaves the page. */
type Page = (argument: string, signal: AbortSignal) => Promise<{ title: string; body: Child }>;
