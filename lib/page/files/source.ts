// Bytes that can be read from any offset.

/** In bytes, leaving out its end. */
export type Range = Readonly<{ start: number; end: number }>;

export type Source = Readonly<{
  /** For messages. */
  name: string;
  sizeBytes: number;
  /** The range is not empty and lies within the size. */
  stream(range: Range): AsyncIterable<Uint8Array>;
}>;

export function bytesSource(name: string, bytes: Uint8Array): Source {
  async function* stream({ start, end }: Range): AsyncGenerator<Uint8Array> {
    yield bytes.subarray(start, end);
  }
  return { name, sizeBytes: bytes.length, stream };
}

export function partOf(whole: Source, name: string, part: Range): Source {
  return {
    name,
    sizeBytes: part.end - part.start,
    stream: ({ start, end }) => whole.stream({ start: part.start + start, end: part.start + end }),
  };
}
