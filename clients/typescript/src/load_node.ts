import { readFile } from "node:fs/promises";

export function load(url: URL): Promise<BufferSource> {
  return readFile(url);
}
