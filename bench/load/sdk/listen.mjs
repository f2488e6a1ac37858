// Hears a relay room's messages through the npm package. See sdk_bench.cpp.
//
//   node listen.mjs URL MESSAGES
import { Client } from "ringside-client";
import WebSocket from "ws";

const [url, messages] = [process.argv[2], Number(process.argv[3])];
const client = await Client.create(url, { WebSocket });
let heard = 0;
let before;
client.on("message", () => {
  if (++heard === messages / 2) before = process.cpuUsage();
  if (heard !== messages) return;
  const { user, system } = process.cpuUsage(before);
  console.log(JSON.stringify({ cpu_us: (2 * (user + system)) / messages }));
  process.exit();
});
await client.login({ device: `sdk-bench-device-${process.pid}` });
await client.queue("relay");
