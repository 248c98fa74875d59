/** The first chunks of a stream, up to at least `length` in all, and the stream again from its start. */
export async function peek<Chunk extends { readonly length: number }>(
  stream: AsyncIterable<Chunk>,
  length: number,
): Promise<{ head: Chunk[]; all: AsyncIterable<Chunk> }> {
  const iterator = stream[Symbol.asyncIterator]();
  const head: Chunk[] = [];
  for (let held = 0; held < length;) {
    const next = await iterator.next();
    if (next.done) break;
    head.push(next.value);
    held += next.value.length;
  }
  async function* all(): AsyncGenerator<Chunk> {
    yield* head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head, all: all() };
}
