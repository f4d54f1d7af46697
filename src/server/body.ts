import { HTTPException } from 'hono/http-exception';

/** Nearly every body is this small, and is never turned away to make room for a large one. */
const SMALL_BYTES = 64 * 1024;
const MOST_BYTES_AT_ONCE = 64 * 1024 * 1024;

/** Reads request bodies in bounded memory, however many arrive at once and whatever length they declare. */
export class BodyReader {
  #held = 0;

  constructor(private readonly mostMegabytes: number) {}

  async read(request: Request): Promise<Buffer> {
    this.#requireFitting(Number(request.headers.get('content-length')));
    const chunks: Uint8Array[] = [];
    let size = 0;
    try {
      for await (const chunk of chunksOf(request)) {
        size += chunk.length;
        this.#held += chunk.length;
        this.#requireFitting(size);
        if (size > SMALL_BYTES && this.#held > MOST_BYTES_AT_ONCE) {
          throw new HTTPException(503, { message: 'Too many large bodies are arriving. Send it again.' });
        }
        chunks.push(chunk);
      }
      return Buffer.concat(chunks);
    } finally {
      this.#held -= size;
    }
  }

  #requireFitting(bytes: number): void {
    if (bytes > this.mostMegabytes * 1024 * 1024) {
      throw new HTTPException(413, { message: `The body is larger than ${this.mostMegabytes} MB.` });
    }
  }
}

async function* chunksOf({ body }: Request): AsyncGenerator<Uint8Array> {
  try {
    // Cancelling would cut the connection before the sender has its answer.
    if (body) yield* body.values({ preventCancel: true });
  } catch {
    throw new HTTPException(400, { message: 'The body was cut short.' });
  }
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new HTTPException(400, { message: 'The body is not valid JSON.' });
  }
}
