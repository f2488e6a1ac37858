// Reads the structures of <ringside/c.h>. wasm/layout.cpp checks their layout.
import type { Core } from "./core.js";
import type { Event, Position } from "./events.js";

export const eventSize = 120;
export const positionSize = 40;

function rows<Row>(data: DataView, size: number, read: (at: number) => Row): Row[] {
  return Array.from({ length: data.byteLength / size }, (_, index) => read(index * size));
}

export function decodePositions(data: DataView): Position[] {
  return rows(data, positionSize, (at) => ({
    player: data.getBigUint64(at, true),
    x: data.getFloat64(at + 8, true),
    y: data.getFloat64(at + 16, true),
    seat: data.getUint32(at + 24, true),
    team: data.getUint32(at + 28, true),
    walking: data.getUint32(at + 32, true) !== 0,
    placed: data.getUint32(at + 36, true) !== 0,
  }));
}

/** The result keeps nothing of the core's memory. */
export function decodeEvent(core: Core, address: number): Event {
  const fields = core.view(address, eventSize);
  const word = (at: number) => fields.getUint32(at, true);
  const long = (at: number) => Number(fields.getBigInt64(at, true));
  const player = fields.getBigUint64(0, true);
  const room = fields.getBigUint64(8, true);
  const [coins, reward, time] = [long(16), long(24), long(32)];
  const [request, ticket, rating, type] = [word(44), word(48), fields.getInt32(52, true), word(56)];
  const [seat, team, x, y, speed] = [word(60), word(64), word(68), word(72), word(76)];
  const [id, kind, top, flag] = [word(80), word(84), word(88), word(92) !== 0];
  const data = core.view(word(104), word(96));
  const bytes = () => core.copy(data.byteOffset, data.byteLength);
  const [code, text] = [core.text(word(108)), core.text(word(112))];

  switch (word(40)) {
    case 1:
      return { event: "message", type, payload: bytes() };
    case 2:
      return { event: "loggedIn", player, coins, rating, ticket, name: text, token: bytes() };
    case 3:
      return { event: "resumed", player, coins, rating, ticket, name: text, token: bytes() };
    case 4:
      return { event: "profile", player, coins, rating, name: text };
    case 5:
      return { event: "queued", ticket, coins, code };
    case 6:
      return { event: "matched", ticket, room };
    case 7:
      return { event: "entered", room, game: text, seat, team, roomTime: time, x, y, again: flag };
    case 8:
      return { event: "gap" };
    case 9:
      return { event: "settled", ticket, room, reward, coins, rating };
    case 10:
      return { event: "refunded", ticket, coins, reason: code };
    case 11:
      return { event: "party", code, members: rows(data, 8, (at) => data.getBigUint64(at, true)) };
    case 12:
      return { event: "partyQueued", player, mode: text, code };
    case 13: {
      const standings = rows(data, 16, (at) => ({
        player: data.getBigUint64(at, true),
        rank: data.getUint32(at + 8, true),
        rating: data.getInt32(at + 12, true),
      }));
      return { event: "leaderboard", top: standings.slice(0, top), around: standings.slice(top) };
    }
    case 14:
      return { event: "kicked", reason: code };
    case 15:
      return { event: "error", request, code, message: text, fatal: flag, retryAfter: time };
    case 16:
      return { event: "disconnected", reason: text, reconnecting: flag };
    case 17:
      return { event: "unreachable", reason: text };
    case 18:
      return { event: "answer", request, game: text, type, payload: bytes(), coins };
    case 19:
      return { event: "appeared", player, seat, team, x, y };
    case 20:
      return { event: "moved", player, seat, team, x, y, speed, arrivesAt: time };
    case 21:
      return { event: "disappeared", player, seat };
    case 22:
      return { event: "thingAppeared", id, kind, x, y };
    case 23:
      return { event: "thingDisappeared", id, kind, x, y };
    case 24:
      return { event: "linked" };
    case 25:
      return { event: "announcement", text };
    default:
      throw new Error(`event ${word(40)} is unknown: ringside.wasm is from another version of the package`);
  }
}
