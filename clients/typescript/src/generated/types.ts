// Generated from schema/client.fbs by schema/generate_clients.py. Do not edit.
export type Standing = {
  player: bigint;
  rank: number;
  rating: number;
};

/** What a player needs to know before queueing for a mode. */
export type ModeInfo = {
  name: string;
  game: string;
  /** How players are matched, such as "team". */
  kind: string;
  fee: number;
  roomSize: number;
  /** The largest party that may queue together. */
  maxParty: number;
  minRating: number;
  maxRating: number;
  /** After this long in the queue, the ticket is refunded. */
  maxWaitMs: number;
};

export type Profile = {
  player: bigint;
  coins: number;
  rating: number;
  name: string;
};

/** A player's tickets are numbered from 1. */
export type Queued = {
  ticket: number;
  coins: number;
  /** Of a private room. */
  code: string;
};

/** Room messages were dropped on the way. The game's snapshot follows. */
export type Gap = object;

export type Settled = {
  ticket: number;
  room: bigint;
  reward: number;
  coins: number;
  rating: number;
};

export type Refunded = {
  ticket: number;
  reason: string;
  coins: number;
};

/** The connection's last frame. The client must not resume. */
export type Kicked = {
  reason: string;
};

/** With no code, the player is in no party. The leader is the first member. */
export type Party = {
  code: string;
  members: bigint[];
};

export type PartyQueued = {
  player: bigint;
  mode: string;
  code: string;
};

export type Leaderboard = {
  top: Standing[];
  around: Standing[];
};

export type Linked = object;

/** From the operator, to everyone online. */
export type Announcement = {
  text: string;
};

/** In the order of their names. */
export type Modes = {
  modes: ModeInfo[];
};

export interface SchemaEvents {
  profile: Profile;
  queued: Queued;
  gap: Gap;
  settled: Settled;
  refunded: Refunded;
  kicked: Kicked;
  party: Party;
  partyQueued: PartyQueued;
  leaderboard: Leaderboard;
  linked: Linked;
  announcement: Announcement;
  modes: Modes;
}

/** What `Client.request` takes. */
export interface Requests {
  /** With one of: `device`, `name` and `password`, `jwt`, or the `resume_token` of an earlier login. Answered by LoggedIn. */
  login: {
    device?: string;
    name?: string;
    password?: string;
    /** Makes the account, if the name is free. */
    create?: boolean;
    jwt?: string;
    token?: Uint8Array;
  };
  /** Answered by Profile. */
  profile: object;
  /** With `code`, joins that private room, and `mode` may be left out. Answered by Queued. */
  queue: {
    mode?: string;
    private?: boolean;
    code?: string;
    /** The fee that the player was shown. If the mode's fee differs, the request is refused. */
    fee?: number;
  };
  /** Answered by Settled or Refunded. */
  cancel: object;
  /** Answered by Settled or Refunded. */
  leave: object;
  /** Answered by Party. */
  partyCreate: object;
  /** Answered by Party. */
  partyJoin: {
    code?: string;
  };
  /** Answered by Party. */
  partyLeave: object;
  /** Answered by Party. */
  partyKick: {
    player?: bigint;
  };
  /** Answered by Leaderboard. */
  leaderboard: {
    top?: number;
    around?: number;
  };
  /** A request to a game's lobby. Send the next one only after this one is answered. Answered by Answer. */
  call: {
    game?: string;
    type?: number;
    payload?: Uint8Array;
  };
  /** Adds a name and password, or a JWT's subject, to this player's ways of logging in. Answered by Linked. */
  link: {
    name?: string;
    password?: string;
    jwt?: string;
  };
  /** Answered by Profile. Answered by Profile. */
  setName: {
    name?: string;
  };
  /** Revokes all of the player's tokens. Answered by Kicked. Answered by Kicked. */
  logout: object;
  /** Answered by Modes. Answered by Modes. */
  modes: object;
}
