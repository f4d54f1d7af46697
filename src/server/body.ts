import { HTTPException } from 'hono/http-exception';

/** Nearly every body is smaller than this. Such a body is accepted even while large ones fill the memory limit. */
const SMALL_BYTES = 64 * 1024;
const MAX_BYTES_AT_ONCE = 64 * 1024 * 1024;

/** Reads request bodies in bounded memory, however many arrive at once and whatever length they declare. */
export class BodyReader {
  #bytesHeld = 0;

  constructor(private readonly maxMegabytes: number) {}

  async read(request: Request): Promise<Buffer> {
    this.#checkSize(Number(request.headers.get('content-length')));
    const chunks: Uint8Array[] = [];
    let size = 0;
    try {
      for await (const chunk of chunksOf(request)) {
        size += chunk.length;
        this.#bytesHeld += chunk.length;
        this.#checkSize(size);
        if (size > SMALL_BYTES && this.#bytesHeld > MAX_BYTES_AT_ONCE) {
          throw new HTTPException(503, { message: 'Too many large bodies are arriving. Send it again.' });
        }
        chunks.push(chunk);
      }
      return Buffer.concat(chunks);
    } finally {
      this.#bytesHeld -= size;
    }
  }

  #checkSize(bytes: number): void {
    if (bytes > this.maxMegabytes * 1024 * 1024) {
      throw new HTTPException(413, { message: `The body is larger than ${this.maxMegabytes} MB.` });
    }
  }
}

async function* chunksOf({ body }: Request): AsyncGenerator<Uint8Array> {
  try {
    // Cancelling the stream would close the connection before the sender gets the error response.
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
