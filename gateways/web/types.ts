// Types for the browser client's JSDoc comments. Only `make lint` reads this file.
// "#protocol" is generated from the Python messages by scripts/js_types.py.

import type { Endpoints, Games, Push, TableEvent } from "#protocol";
import type { VNode } from "./static/dom.js";

// Requests and replies

export type RequestType = keyof Endpoints;
export type Fields<T extends RequestType> = Omit<Endpoints[T]["request"], "type" | "id">;
export type Reply<T extends RequestType> = Endpoints[T]["reply"];

/** A request's fields as an argument list: left out only if the request needs none. */
type FieldsArgument<T extends RequestType> = keyof Fields<T> extends never ? []
  : Partial<Fields<T>> extends Fields<T> ? [fields?: Fields<T>]
  : [fields: Fields<T>];

export type Send = <T extends RequestType>(
  type: T,
  ...fields: FieldsArgument<T>
) => Promise<Reply<T>>;

export type TrySend = <T extends RequestType>(
  type: T,
  ...fields: FieldsArgument<T>
) => Promise<boolean>;

/** What the socket's listeners get: a pushed message, or word of how the connection stands. */
export type Message = Push | { type: "dropped" } | { type: "silence"; isSilent: boolean };
export type MessageOf<T extends Message["type"]> = Extract<Message, { type: T }>;

export type Table = MessageOf<"update">["table"];
export type Player = Table["players"][number];
export type Club = Reply<"create_club">;
export type Me = Reply<"me">;
export type Profile = Reply<"code_owner">;
export type NotificationSettings = Reply<"notifications">;
export type NotificationKind = NotificationSettings["kinds"][number];
export type CatalogItem = Reply<"catalog">["items"][number];
export type Reading = Reply<"check">;
export type Layout = Reading["layout"];
export type PastGame = Reply<"history">["games"][number];
export type Room = Reply<"room">;
export type Member = Room["members"][number];
export type Score = Room["scores"][number];
export type Tournament = Reply<"room_tournament">;
export type TournamentSummary = Room["tournaments"][number];
export type Entrant = Tournament["entrants"][number];
export type Fixture = Tournament["matches"][number];
export type MyTable = Reply<"me">["tables"][number];
export type Standing = Reply<"standings">["rows"][number];

// Games. Without a game's name, these types leave its view, moves and events opaque.

type GameName = keyof Games | "unknown";
type Messages = Games & {
  unknown: { view: unknown; action: unknown; event: never; stream: unknown[] };
};

export type Action<G extends GameName = "unknown"> = Messages[G]["action"];
export type UpdateEvent<G extends GameName = "unknown"> = Messages[G]["event"] | TableEvent;
export type Update<G extends GameName = "unknown"> =
  & Omit<MessageOf<"update">, "view" | "moves" | "events" | "stream">
  & {
    view: Messages[G]["view"];
    moves: Action<G>[];
    events: UpdateEvent<G>[];
    stream?: Messages[G]["stream"];
  };

export type Departure = Extract<TableEvent, { type: "table.left" }>["why"];
export type ActionOf<G extends GameName, T> = Extract<Action<G>, { type: T }>;
export type EventOf<G extends GameName, T> = Extract<UpdateEvent<G>, { type: T }>;

/** The default export of a view.js, as docs/browser.md describes it. */
export type CreateView<G extends GameName = "unknown"> = (tools: ViewTools<G>) => View<G>;

export interface ViewTools<G extends GameName = "unknown"> {
  h: H;
  act(action: Action<G>, options?: { ahead?: boolean }): Promise<boolean>;
  typeMove(line: string): Promise<boolean>;
  playAgain(): Promise<boolean>;
  confirm(question: Question): Promise<boolean>;
  cue(name: Cue): void;
  redraw(): void;
  secondsLeft(): number;
}

/** The default export of a tv.js, as docs/shared-screen.md describes it. */
export type CreateLayout<G extends GameName = "unknown"> = (tools: LayoutTools<G>) => View<G>;

export interface LayoutTools<G extends GameName = "unknown"> extends ViewTools<G> {
  avatar(player: Player): Child;
}

export type Cue = "turn" | "score" | "miss" | "alert" | "win" | "end";

/** What `confirm` asks. */
export interface Question {
  title: string;
  text?: Child;
  /** The label of the button that agrees. */
  action: string;
  cancel?: string;
  /** Whether there is still a reason to ask. */
  isWanted?(): unknown;
}

export interface View<G extends GameName = "unknown"> {
  draw(update: Update<G>): Child;
  updated?(update: Update<G>, live: boolean): void;
  prompt?(update: Update<G>): string;
  key?(update: Update<G>, key: string): boolean;
  badge?(update: Update<G>, seat: number): Child;
  detail?(update: Update<G>, seat: number): Child;
  verdict?(update: Update<G>): string | false | undefined;
  actions?(update: Update<G>): Child;
  tell?(event: UpdateEvent<G>, update: Update<G>): string | undefined;
  reword?(refusal: string): string;
  hides?(event: UpdateEvent<G>): boolean;
  showsPlayers?: boolean;
  playersBelow?: boolean;
}

/** The `content` export of a view.js. `V` is the game's own form of a deck or a level. */
export interface ContentView<V = unknown> {
  mixes?: boolean;
  example?: string;
  preview?(value: V, h: H): Child;
}

export type GameInfo = Reply<"games">["games"][number];

/** A game as the server describes it, with its view.js if that has loaded. */
export type Game = GameInfo & {
  module?: { default?: CreateView; icon?: string; controls?: string; content?: ContentView };
  /** Its tv.js, on the shared screen. */
  layout?: { default?: CreateView };
  /** Whether its files have yet to come. */
  isLoading: boolean;
  load(): Promise<void>;
};

// The client's own state

export interface SavedSeat {
  code: string;
  token: string;
  name: string;
  game: string;
}

export interface LogLine {
  text: string;
  /** The speaker. Only chat has one. */
  name?: string;
  /** Whether the line is for screen readers only. */
  unseen?: boolean;
}

/** The choices on a game's screen, before its table is created. */
export interface Draft {
  options: Fields<"create">["options"];
  listed: boolean;
  friendly?: boolean;
  strategy: string;
  bots: number;
}

/** One page of the client. Its URL is `#/NAME/ARGUMENT`. */
export interface Screen {
  draw(argument: string): Child;
  /** Fetches what the screen needs. Called again after a reconnection. */
  open?(argument: string): unknown;
  /** Called before the next `open`, of this screen or another. */
  close?(): void;
  /** The text for the browser's tab. */
  title?(argument: string): string | false;
  /** Handles a key press, and returns whether it has used it. */
  key?(key: string, isRepeat: boolean): boolean;
  /** The label of its link in the top bar, if it has one. */
  link?(): Child;
  /** Whether it can be seen without giving a name. */
  allowsAnonymous?: boolean;
  /** Whether the tab stays at the table whose code is the argument. */
  atTable?: boolean;
  /** Whether the tab stays at its room's table. */
  keepsTable?: boolean;
}

// The virtual DOM

export type Child = VNode | string | number | false | null | undefined | Child[];

export type FormEvent = SubmitEvent & {
  target: { elements: Record<string, HTMLInputElement> };
};
export type FieldEvent = Event & { target: HTMLInputElement & HTMLSelectElement };
export type PressEvent = PointerEvent & { currentTarget: HTMLElement };

export interface Props {
  key?: string | number;
  class?: Record<string, unknown>;
  mounted?(element: HTMLElement): void;
  onsubmit?(event: FormEvent): void;
  onchange?(event: FieldEvent): void;
  oninput?(event: FieldEvent): void;
  onclick?(event: PressEvent): void;
  [attribute: string]: unknown;
}

export type H = (selector: string, ...children: [Props, ...Child[]] | Child[]) => VNode;
