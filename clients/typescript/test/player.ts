// An app that uses the installed package. package.test.ts suspends it when it prints `playing`.
import assert from "node:assert/strict";
import { once } from "node:events";
import { Client, type Thing } from "ringside-client";
import { WebSocket } from "ws";

const client = await Client.create(process.argv[2]!, "WebSocket" in globalThis ? {} : { WebSocket });
const pickups = new Map<number, Thing>();
client.on("thingAppeared", (pickup) => pickups.set(pickup.id, pickup));
client.on("thingDisappeared", ({ id }) => pickups.delete(id));

const { coins } = await client.login({ device: "the device of an installed app" });
const [entry] = await Promise.all([
  client.next("entered"),
  client.next("thingAppeared"),
  client.queue("long"),
]);
const [resumed, returned] = [client.next("resumed"), client.next("entered")];
console.log("playing");

await once(process.stdin, "data");
await resumed;
const again = await returned;
assert.deepEqual([again.room, again.seat, again.again], [entry.room, entry.seat, true]);
assert(client.world.time - entry.roomTime > 29_000, "the room's clock went on");

const scored = client.next("message", ({ type }) => type === 4);
const [pickup] = pickups.values();
client.move(pickup!.x, pickup!.y);
await scored;
const outcome = await client.leave();
assert(outcome.event === "settled" && outcome.reward > 0);
assert.equal(outcome.coins, coins - 10 + outcome.reward);
client.close();
console.log("settled");
