export type PlayerId = bigint;
export type RoomId = bigint;

/** In cells. A player covers 2 x 2 of them, from here to the right and down. */
export interface Point {
  x: number;
  y: number;
}

export interface Profile {
  player: PlayerId;
  coins: number;
  rating: number;
  name: string;
}

export interface Session extends Profile {
  /** The ticket whose fee is held, or 0. */
  ticket: number;
  /** A secret that logs in again, so that an app need not keep a password. */
  token: Uint8Array;
}

export interface Message {
  type: number;
  payload: Uint8Array;
}

export interface Standing {
  player: PlayerId;
  rank: number;
  rating: number;
}

export interface SeenPlayer extends Point {
  player: PlayerId;
  seat: number;
  team: number;
}

export interface Position extends SeenPlayer {
  walking: boolean;
  /** False for one who walks on a map that the client lacks: `x` and `y` are where it was last heard of. */
  placed: boolean;
}

export interface Thing extends Point {
  id: number;
  kind: number;
}

/** What `Client.on` can listen for. `coins` is the balance after the event, and times are milliseconds. */
export interface Events {
  /** From the room's game, once and in order. */
  message: Message;
  loggedIn: Session;
  /** Logged in again after a lost connection. */
  resumed: Session;
  profile: Profile;
  /** `code` is empty unless the room is private. */
  queued: { ticket: number; coins: number; code: string };
  matched: { ticket: number; room: RoomId };
  /** `again` when this client had entered the seat before. */
  entered: Point & {
    room: RoomId;
    game: string;
    seat: number;
    team: number;
    roomTime: number;
    again: boolean;
  };
  /** The server dropped room messages. The game's snapshot follows. */
  gap: object;
  settled: { ticket: number; room: RoomId; reward: number; coins: number; rating: number };
  refunded: { ticket: number; coins: number; reason: string };
  /** The leader is the first member. With no code, the player is in no party. */
  party: { code: string; members: PlayerId[] };
  partyQueued: { player: PlayerId; mode: string; code: string };
  leaderboard: { top: Standing[]; around: Standing[] };
  kicked: { reason: string };
  /** One that no promise takes, such as a refused input. */
  error: { request: number; code: string; message: string; fatal: boolean; retryAfter: number };
  /** Once for each outage, and again if the client gives up and forgets its login. */
  disconnected: { reason: string; reconnecting: boolean };
  /** No connection has ever been made. A new request tries again. */
  unreachable: { reason: string };
  answer: Message & { request: number; game: string; coins: number };
  appeared: SeenPlayer;
  /** `x` and `y` are where it will stop, and `arrivesAt` when, on the room's clock. */
  moved: SeenPlayer & { speed: number; arrivesAt: number };
  disappeared: { player: PlayerId; seat: number };
  thingAppeared: Thing;
  thingDisappeared: Thing;
  linked: object;
  announcement: { text: string };
}

export type Event<Name extends keyof Events = keyof Events> = { [N in Name]: { event: N } & Events[N] }[Name];

/** Why a request failed. `code` is one of the protocol's, or `unreachable`, `disconnected` or `closed`. */
export class RingsideError extends Error {
  override name = "RingsideError";

  constructor(
    readonly code: string,
    message: string,
    readonly retryAfter = 0,
  ) {
    super(message);
  }
}
