import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { imports } from "../dist/core.js";
import { ringside, Scene } from "./host.js";

interface Routes {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): number;
  search_new(packed: number, size: number): number;
  search_find(search: number, ...query: number[]): number;
  search_waypoints(search: number): number;
}

const side = 160;
const queryCount = 10_000;

let seed = 1;
function random(bound: number): number {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % bound;
}

/** Walls of all lengths, which leave detours, ties, gaps that are too narrow, and closed yards. */
function randomMap(): string {
  const rows = Array.from({ length: side }, () => Array<string>(side).fill("."));
  for (let wall = 0; wall < 260; ++wall) {
    const [x, y, length, across] = [random(side), random(side), 1 + random(18), random(2)];
    for (let step = 0; step < length; ++step)
      rows[(y + step * (1 - across)) % side]![(x + step * across) % side] = "@";
  }
  return `type octile\nheight ${side}\nwidth ${side}\nmap\n${rows.map((row) => row.join("")).join("\n")}\n`;
}

await test("native and WebAssembly routes agree on 10,000 random queries", async (t) => {
  const { folder } = new Scene(t);
  const run = (...args: string[]) =>
    execFileSync(ringside, args, { cwd: folder, encoding: "utf8", maxBuffer: 2 ** 26 });
  const queries = Array.from({ length: queryCount }, () => [
    random(side),
    random(side),
    random(side),
    random(side),
  ]);
  writeFileSync(join(folder, "random.map"), randomMap());
  writeFileSync(
    join(folder, "random.scen"),
    queries.map((query) => `0 random.map ${side} ${side} ${query.join(" ")} 0\n`).join(""),
  );
  run("map-info", "random.map", "--pack", "random.pack");
  const native = run("path", "--map", "random.map", "--scen", "random.scen", "--json").split("\n");

  const { instance } = await WebAssembly.instantiate(readFileSync("build-wasm/routes.wasm"), imports);
  const wasm = instance.exports as unknown as Routes;
  wasm._initialize();
  const packed = readFileSync(join(folder, "random.pack"));
  const block = wasm.malloc(packed.length);
  new Uint8Array(wasm.memory.buffer).set(packed, block);
  const search = wasm.search_new(block, packed.length);
  assert.notEqual(search, 0);

  let detours = 0;
  for (const [index, query] of queries.entries()) {
    const length = wasm.search_find(search, ...query);
    const cells = new Uint16Array(wasm.memory.buffer, wasm.search_waypoints(search), 2 * length);
    const { waypoints } = JSON.parse(native[index]!) as { waypoints: number[][] };
    assert.deepEqual([...cells], waypoints.flat(), `query ${query.join(" ")}`);
    if (length > 3) ++detours;
  }
  assert(detours > queryCount / 2, `only ${detours} routes go round a wall`);
});
