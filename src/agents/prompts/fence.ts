import { randomBytes } from 'node:crypto';

/** Marks text as data. The tag is random and made after the text was written, so the text cannot close it. */
export class Fence {
  readonly tag = `data-${randomBytes(8).toString('hex')}`;

  /**
   * Wraps text in the tags, and cuts out its middle if it exceeds `limit`. Give no limit for text that the agent
   * must approve.
   */
  around(label: string, text: string, limit = Infinity): string {
    const kept =
      text.length > limit
        ? `${text.slice(0, limit / 2)}\n[${text.length - limit} characters left out]\n${text.slice(-limit / 2)}`
        : text;
    return `<${this.tag} is="${label}">\n${kept}\n</${this.tag}>`;
  }
}
