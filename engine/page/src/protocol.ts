// What the engine asks and what the page answers. `domain/src/matching` documents each field.

export interface Query {
  look: "page" | "text" | "elements" | "values" | "columns" | "inventory";
  words: string;
  near_misses: string[];
  css: string | null;
  roles: string[];
  scopes: [kind: string, words: string][];
  hints: boolean;
  files: boolean;
  signals: boolean;
  surroundings: boolean;
  ordered: boolean;
  positional: boolean;
  whole_page: boolean;
}

export interface Observation {
  url: string;
  title: string;
  origin: string;
  language: string;
  blank: boolean;
  partial?: boolean;
  invalid_selector?: boolean;
  passages?: Passage[];
  near_misses?: Passage[];
  elements?: Described[];
  areas?: Area[];
  columns?: Column[];
}

export interface Passage {
  pieces: [number, string][];
  wholes: [number, string][];
}

export type Source = "text" | "label" | "aria" | "placeholder" | "title" | "alt" | "near";

export interface Label {
  source: Source;
  text: string;
}

export interface Described {
  node: number;
  at: [number];
  end: number;
  role: string;
  tag: string;
  input_type?: string;
  href?: string;
  names: Label[];
  text: string;
  values?: string[];
  options?: string[];
  button_like?: boolean;
  invalid?: boolean;
  editable?: boolean;
  disabled?: boolean;
  checked?: boolean;
  blocked?: boolean;
  icon?: boolean;
  secret?: boolean;
  unchosen?: boolean;
  multiple?: boolean;
  order?: Order;
  spot?: [number, number];
  surroundings?: string[][];
  holds_typed_text?: boolean;
  hints?: string;
  signals?: Signals;
}

export type Signals = { listed: boolean } & Record<
  | "test_id"
  | "id"
  | "link"
  | "page"
  | "field"
  | "classes"
  | "icon"
  | "submits"
  | "before"
  | "after"
  | "row"
  | "section"
  | "landmark"
  | "place",
  string
>;

export interface Area {
  scope: number;
  names: string[];
  weak: boolean;
  rings: Ring[];
  order?: Order;
}

export interface Order {
  rank: number;
  more_before: boolean;
  more_after: boolean;
}

export interface Ring {
  start: number;
  end: number;
  holes: [number, number][];
}

export interface Column {
  at: [number];
  names: string[];
  cells: string[];
  tops: number[];
}

/** How much of the page's work must be over, from least to most. See `engine/src/sight.rs`. */
export const enum Calm {
  Written,
  Finished,
  Actable,
  Fetched,
  Settled,
  Idle,
}

export interface Aim {
  x: number;
  y: number;
}

export interface Obstacle {
  obstacle: "gone" | "disabled" | "read_only" | "moving" | "covered" | "unreachable" | "unfocused" | "leaving";
  role?: string;
  name?: string;
}

/** Points at which something shows. `ink` is its colour, if the frame's host has yet to say what lies under it. */
export interface Exposure {
  points: Aim[];
  ink: [number, number, number, number] | null;
  /** Its document had to be scrolled. */
  scrolled: boolean;
}

export interface Concealment {
  concealed: "covered" | "faint" | "clipped" | "broken" | "typed" | "canvas" | "unexamined";
  role?: string;
  name?: string;
}

export interface Examined {
  index: number;
  finding: Exposure | Concealment;
}

/** How a sweep through the page's lists stands. */
export type Swept = "more" | "done" | "endless" | "undrawn";

export interface LostField {
  node: number;
  was_sent: boolean;
}

/** What the page says of a request on the console. */
export type RequestNote =
  | { method: string; url: string; cause: "load" | "poll" | "parting" | "action"; files: string }
  | { socket: string; is_open: boolean };

/** The clipboard's content, by media type. */
export type Clipboard = Record<string, string>;
