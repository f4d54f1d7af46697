import { z } from 'zod';
import type { PullContext } from './client.js';
import { get } from './rest.js';

const pull = z.object({
  stack: z.object({ number: z.number().optional(), position: z.number().optional() }).nullish(),
});

const stack = z.object({
  pull_requests: z.array(z.object({ number: z.number(), merged_at: z.string().nullish() })),
});

const action = "read the pull request's stack";

/** Reads the pull request's place in a stack that GitHub itself manages, if it is in one. */
export async function readNativeStack(ctx: PullContext): Promise<z.infer<typeof pull>['stack']> {
  const route = 'GET /repos/{owner}/{repo}/pulls/{pull_number}';
  return (await get(ctx, { action, route, params: { pull_number: ctx.ref.number } }, pull)).stack;
}

/**
 * In a stack that GitHub manages, a merge also merges every open pull request below. Returns the reason not to
 * merge, or null if there is none.
 */
export async function stackObstacle(ctx: PullContext): Promise<string | null> {
  const place = await readNativeStack(ctx);
  if (!place || place.position === 1) return null;

  const unknownPlace = 'it is part of a stack, and GitHub does not say what is below it';
  if (place.number === undefined) return unknownPlace;
  const route = 'GET /repos/{owner}/{repo}/stacks/{stack_number}';
  const { pull_requests: members } = await get(
    ctx,
    { action, route, params: { stack_number: place.number } },
    stack,
  );
  const index = members.findIndex((member) => member.number === ctx.ref.number);
  if (index < 0) return unknownPlace;
  // The commits of a closed pull request are still in the branches above it.
  const below = members.slice(0, index).filter((member) => !member.merged_at);
  if (below.length === 0) return null;
  return `merging it would also merge ${below.map(({ number }) => `#${number}`).join(', ')} below it in its stack`;
}
