import { type Actor, type Facts, type Review, isSameAccount } from '../facts.js';
import type { Marker } from '../record/marker.js';
import { markerOf } from '../record/read-marker.js';

/** A person with write access. Nobody else's text reaches an agent, and nobody else's command counts. */
export function isTrusted(actor: Actor, facts: Facts): boolean {
  return !actor.isBot && (facts.writers.includes(actor.login) || isSameAccount(actor, facts.viewer));
}

/** The gate's verdict in a review that togreen posted, under either identity, on that very commit. */
export function verdictIn(
  review: Review,
  { viewer, secondIdentity, pull }: Facts,
): (Marker & { kind: 'verdict' }) | null {
  const marker = markerOf(review, viewer) ?? (secondIdentity ? markerOf(review, secondIdentity) : null);
  if (marker?.kind !== 'verdict' || (review.commit ?? marker.sha) !== marker.sha) return null;
  const isWithdrawn =
    review.state === 'DISMISSED' && marker.verdict === 'approved' && marker.sha === pull.head;
  return isWithdrawn ? { ...marker, verdict: 'human', reason: 'Its approval was dismissed.' } : marker;
}
