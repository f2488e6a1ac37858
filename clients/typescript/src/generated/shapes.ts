// Generated from schema/client.fbs by schema/generate_clients.py. Do not edit.
export const requests = {
  login: { name: "login", answers: ["loggedIn"], shape: { device: "text", name: "text", password: "text", create: "flag", jwt: "text", token: "bytes" } },
  profile: { name: "profile", answers: ["profile"], shape: {  } },
  queue: { name: "queue", answers: ["queued"], shape: { mode: "text", private: "flag", code: "text", fee: "number" } },
  cancel: { name: "cancel", answers: ["settled", "refunded"], shape: {  } },
  leave: { name: "leave", answers: ["settled", "refunded"], shape: {  } },
  partyCreate: { name: "party_create", answers: ["party"], shape: {  } },
  partyJoin: { name: "party_join", answers: ["party"], shape: { code: "text" } },
  partyLeave: { name: "party_leave", answers: ["party"], shape: {  } },
  partyKick: { name: "party_kick", answers: ["party"], shape: { player: "id" } },
  leaderboard: { name: "leaderboard", answers: ["leaderboard"], shape: { top: "number", around: "number" } },
  call: { name: "call", answers: ["answer"], shape: { game: "text", type: "number", payload: "bytes" } },
  link: { name: "link", answers: ["linked"], shape: { name: "text", password: "text", jwt: "text" } },
  setName: { name: "set_name", answers: ["profile"], shape: { name: "text" } },
  logout: { name: "logout", answers: ["kicked"], shape: {  } },
  modes: { name: "modes", answers: ["modes"], shape: {  } },
} as const;

export const events = {
  profile: { player: "id", coins: "number", rating: "number", name: "text" },
  queued: { ticket: "number", coins: "number", code: "text" },
  gap: {  },
  settled: { ticket: "number", room: "id", reward: "number", coins: "number", rating: "number" },
  refunded: { ticket: "number", reason: "text", coins: "number" },
  kicked: { reason: "text" },
  party: { code: "text", members: ["id"] },
  party_queued: { player: "id", mode: "text", code: "text" },
  leaderboard: { top: [{ player: "id", rank: "number", rating: "number" }], around: [{ player: "id", rank: "number", rating: "number" }] },
  linked: {  },
  announcement: { text: "text" },
  modes: { modes: [{ name: "text", game: "text", kind: "text", fee: "number", room_size: "number", max_party: "number", min_rating: "number", max_rating: "number", max_wait_ms: "number" }] },
} as const;
