import type { Severity } from '../../core/settings.js';

const PRIORITIES: Severity[] = ['high', 'high', 'medium', 'low'];

/** Reads a P0 to P3 badge. The pattern captures the digit. */
export function priorityIn(text: string, badge: RegExp): Severity | null {
  return PRIORITIES[Number(badge.exec(text)?.[1])] ?? null;
}
