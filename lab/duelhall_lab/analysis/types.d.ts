// What the analysis page and its server say to each other. `routes.py` is the other half.

/** How a game began and the moves since. The server keeps nothing, so every question holds one. */
type GameRecord = { options: Options; moves: string[]; [field: string]: unknown };

/** A game or a branch of one. Lines that share a `root` began alike. */
type Line = { name: string; root: number; record: GameRecord; states?: State[] };

type Values = Record<string, number | boolean>;

/** How one side judges and searches. */
type SideSettings = { parameters: Values; depth: number; seconds: number };

interface Estimate {
  static: number;
  searched: number;
  forced: "win" | "loss" | null;
  depth: number;
  /** The state after the best move. */
  after: State;
}

interface Welcome {
  /** Differs each time that the command starts. */
  run: string;
  guide: Guide & { sides: string[] };
  options: GameOnOffer["options"];
  parameters: Record<string, { default: number | boolean; meaning: string }>;
  judge: SideSettings;
  /** For a game with a PDN form: each numbering's label for every square. */
  numberings: Record<string, Record<string, string>>;
  numbering: string | null;
  /** Those that the page begins with, by name. */
  games: Record<string, GameRecord>;
  most_file_bytes: number;
}
