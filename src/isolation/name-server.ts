import dnsPacket, { type Answer } from 'dns-packet';

const MOST_NAMES = 250 * 250;

/**
 * The DNS server of a private network. It gives each name a loopback address of its own,
 * so the address that a command connects to tells the relay which name it asked for.
 */
export class NameServer {
  readonly #addresses = new Map<string, string>();
  readonly #names = new Map<string, string>();

  /** Returns the name that was given this address, or else the address itself. */
  hostAt(address: string): string {
    const plain = address.replace(/^::ffff:(?=\d+\.)/, '');
    return this.#names.get(plain) ?? plain;
  }

  /** Returns null for a packet that is not valid DNS. */
  answer(query: Buffer): Buffer | null {
    try {
      const { id, questions = [] } = dnsPacket.decode(query);
      const answers = questions.flatMap(({ type, name }): Answer[] => {
        const data = type === 'A' ? this.#addressOf(name.toLowerCase()) : undefined;
        return data === undefined ? [] : [{ type: 'A', name, data }];
      });
      const flags = dnsPacket.RECURSION_DESIRED | dnsPacket.RECURSION_AVAILABLE;
      return dnsPacket.encode({ type: 'response', id, flags, questions, answers });
    } catch {
      return null;
    }
  }

  #addressOf(name: string): string | undefined {
    const count = this.#names.size;
    if (!this.#addresses.has(name) && count < MOST_NAMES) {
      const address = `127.77.${Math.floor(count / 250)}.${(count % 250) + 1}`;
      this.#addresses.set(name, address);
      this.#names.set(address, name);
    }
    return this.#addresses.get(name);
  }
}
