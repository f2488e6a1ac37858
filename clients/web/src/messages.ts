import { Builder, ByteBuffer } from "flatbuffers";
import type { Client, Message as RoomMessage } from "ringside-client";
import {
  Browse,
  BuyBoots,
  Clock,
  Hit,
  Locker,
  Message,
  Scored,
  Standings,
  Struck,
  Stun,
} from "../generated/challenge_generated";

function pack(create: (builder: Builder) => number): Uint8Array {
  const builder = new Builder(32);
  builder.finish(create(builder));
  return builder.asUint8Array();
}

export function sendHit(client: Client, seat: number): void {
  client.send(
    Message.Hit,
    pack((builder) => Hit.createHit(builder, seat)),
  );
}

export function sendStun(client: Client, seat: number): void {
  client.send(
    Message.Stun,
    pack((builder) => Stun.createStun(builder, seat)),
  );
}

export async function visitShop(client: Client, buys: boolean): Promise<Locker> {
  const request = pack((builder) => (buys ? BuyBoots.createBuyBoots(builder) : Browse.createBrowse(builder)));
  const answer = await client.call("big_challenge", buys ? Message.BuyBoots : Message.Browse, request);
  return Locker.getRootAsLocker(new ByteBuffer(answer.payload));
}

export function unpack({ type, payload }: RoomMessage): Struck | Scored | Standings | Clock | undefined {
  const buffer = new ByteBuffer(payload);
  const readers: Record<number, () => Struck | Scored | Standings | Clock> = {
    [Message.Struck]: () => Struck.getRootAsStruck(buffer),
    [Message.Scored]: () => Scored.getRootAsScored(buffer),
    [Message.Standings]: () => Standings.getRootAsStandings(buffer),
    [Message.Clock]: () => Clock.getRootAsClock(buffer),
  };
  return readers[type]?.();
}
