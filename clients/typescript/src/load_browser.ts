export async function load(url: URL): Promise<BufferSource> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url.href}: status ${response.status}`);
  return response.arrayBuffer();
}
