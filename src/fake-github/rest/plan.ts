import type { Answer, Incoming, Plan } from '../http/exchange.js';
import { found, NotModelled } from '../model/errors.js';
import { Call, type Services } from './call.js';
import { checkRoutes } from './checks.js';
import { issueRoutes } from './issues.js';
import { mergeRoutes } from './merges.js';
import { pullRoutes } from './pulls.js';
import { repoRoutes } from './repos.js';
import { reviewRoutes } from './reviews.js';
import { ruleRoutes } from './rules.js';
import { userRoutes } from './users.js';

const ROUTES = Object.entries({
  ...userRoutes,
  ...reviewRoutes,
  ...pullRoutes,
  ...mergeRoutes,
  ...issueRoutes,
  ...checkRoutes,
  ...ruleRoutes,
  ...repoRoutes,
}).map(([route, handle]) => {
  const operation = route.replace(' R', ' /repos/{owner}/{repo}');
  const source = operation.replace(/\{(\w+)}/g, (_, name: string) => `(?<${name}>${patternOf(name)})`);
  return { operation, handle, pattern: new RegExp(`^${source}$`) };
});

export const restOperations: readonly string[] = ROUTES.map(({ operation }) => operation);

function patternOf(parameter: string): string {
  if (/_(id|number)$/.test(parameter)) return '\\d+';
  return ['ref', 'branch'].includes(parameter) ? '.*' : '[^/]+';
}

export function planRest(incoming: Incoming, services: Services): Plan {
  const { method = 'GET' } = incoming.message;
  const line = `${method} ${incoming.url.pathname}`;
  const route = ROUTES.find(({ pattern }) => pattern.test(line));
  const run = (): Answer => {
    if (!route) throw new NotModelled(line);
    const call = new Call(services, found(incoming.token), incoming, route.pattern.exec(line)?.groups ?? {});
    const answer = route.handle(call);
    for (const name of call.unread) throw new NotModelled(`the parameter ${name} of ${route.operation}`);
    return answer;
  };
  return { api: 'rest', operation: route?.operation ?? line, isWrite: method !== 'GET', cost: 1, run };
}
