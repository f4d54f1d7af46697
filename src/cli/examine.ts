import { chooseAgent } from '../agents/index.js';
import { ask } from '../config/ask.js';
import { rootOf } from '../config/clone.js';
import type { Env } from '../config/env.js';
import { type AppCredentials, endpointOf, findCredentials, lookUpCredentials } from '../config/github.js';
import { homeOf } from '../config/home.js';
import { readOperatorConfig, readWorkingConfig, resolveSettings } from '../config/settings.js';
import { describeContainment } from '../containment/index.js';
import { messageOf } from '../core/errors.js';
import { DEFAULT_SETTINGS, type Settings } from '../core/settings.js';
import { listed } from '../core/words.js';
import { readViewer } from '../github/viewer.js';
import { openAccess } from '../inspect/access.js';
import { App } from '../inspect/app.js';
import { readIdentity } from '../inspect/identity.js';
import { connectTemporal, describeService, lookUpTemporalBinary } from '../service/index.js';

interface Outcome {
  state: 'ok' | 'warning' | 'problem';
  detail: string;
}

const ok = (detail: string): Outcome => ({ state: 'ok', detail });
const warning = (detail: string): Outcome => ({ state: 'warning', detail });

/** The first git that can merge a patch without a worktree. */
const OLDEST_GIT = { major: 2, minor: 32 };

const LEAST_PERMISSIONS = {
  contents: 'write',
  pull_requests: 'write',
  checks: 'read',
  statuses: 'read',
  actions: 'read',
};

/** Starts nothing and installs nothing. */
export async function examine(env: Env, cwd: string): Promise<(Outcome & { name: string })[]> {
  const settings = await operatorSettings(env).catch(() => DEFAULT_SETTINGS);
  const checks: Record<string, () => Promise<Outcome>> = {
    git: () => git(env),
    identity: () => identity(env),
    config: () => config(env, cwd),
    github: () => github(settings, env),
    temporal: () => temporal(env),
    agent: () => agent(settings, env),
    sandbox: () => sandbox(settings, env),
  };
  return Promise.all(
    Object.entries(checks).map(async ([name, check]) => ({
      name,
      ...(await check().catch((error: unknown): Outcome => ({ state: 'problem', detail: messageOf(error) }))),
    })),
  );
}

async function operatorSettings(env: Env): Promise<Settings> {
  return resolveSettings({ operator: await readOperatorConfig(env), repository: null, flags: {} });
}

/** The clone's file counts only once it is on the default branch, and a mistake in it would then stop every run. */
async function config(env: Env, cwd: string): Promise<Outcome> {
  const operator = await readOperatorConfig(env);
  const repository = await readWorkingConfig(await rootOf({ cwd, env }));
  resolveSettings({ operator, repository, flags: {} });
  const names = [operator, repository].flatMap((file) => file?.name ?? []);
  return ok(names.length > 0 ? listed(names) : `none in ${homeOf(env).configDir}, so the defaults apply`);
}

async function git(env: Env): Promise<Outcome> {
  const version = (await ask('git', ['--version'], { env })) ?? 'git is not on PATH';
  const [major = 0, minor = 0] = /(\d+)\.(\d+)/.exec(version)?.slice(1).map(Number) ?? [];
  if (major > OLDEST_GIT.major || (major === OLDEST_GIT.major && minor >= OLDEST_GIT.minor))
    return ok(version);
  return {
    state: 'problem',
    detail: `${version}. Install git ${OLDEST_GIT.major}.${OLDEST_GIT.minor} or later.`,
  };
}

async function identity(env: Env): Promise<Outcome> {
  const credentials = await lookUpCredentials(env).catch(() => null);
  if (credentials && 'appId' in credentials) return ok("the App's bot account, unsigned");
  const { name, email, signs } = await readIdentity(env);
  return name === null || email === null
    ? warning(
        "Commits will carry the token's account. Set user.name and user.email with `git config --global`.",
      )
    : ok(`${name} <${email}>, ${signs ? 'signed' : 'unsigned'}`);
}

async function github(settings: Settings, env: Env): Promise<Outcome> {
  const credentials = await findCredentials(env);
  if ('appId' in credentials) return app(credentials, settings, env);
  const { host } = endpointOf(env);
  const ref = { host, owner: '', repo: '' };
  const context = { github: (await (await openAccess(env))(ref)).github, ref };
  const viewer = await readViewer(context);
  return ok(`${viewer.login} on ${host}`);
}

async function app(credentials: AppCredentials, { allowAuthors }: Settings, env: Env): Promise<Outcome> {
  const {
    slug,
    permissions,
    installations_count: installations,
  } = await new App(env, credentials).describe();
  const missing = Object.entries(LEAST_PERMISSIONS)
    .filter(([name, level]) => ![level, 'write'].includes(permissions[name] ?? 'none'))
    .map(([name, level]) => `${name}: ${level}`);
  const title = `the App ${slug} on ${endpointOf(env).host}`;
  if (missing.length > 0)
    return { state: 'problem', detail: `Give ${title} these permissions: ${missing.join(', ')}.` };
  if (installations === 0) return { state: 'problem', detail: `Install ${title} on your repositories.` };
  return allowAuthors.length === 0
    ? warning(`Set \`allowAuthors\` in config.yml, or ${title} drives only the pull requests that it opens.`)
    : ok(title);
}

async function temporal(env: Env): Promise<Outcome> {
  const service = await describeService(env);
  if (service.kind === 'external') {
    await (await connectTemporal(env, { start: false, worker: false }))?.close();
    return ok(`${service.address} answers. Its runs need a \`togreen worker\`.`);
  }
  if (service.server) return ok(`running; UI at ${service.server.uiUrl}, logs in ${service.logDir}`);
  const binary = await lookUpTemporalBinary(env);
  return binary
    ? ok(`${binary} starts with the first run`)
    : warning('The first run installs the `temporal` binary.');
}

async function agent(settings: Settings, env: Env): Promise<Outcome> {
  const { name } = await chooseAgent(settings.agent, env);
  return settings.agent === 'auto' && name === 'suggestions'
    ? warning(
        "None is installed, so only the reviewers' suggestions are applied. Install claude, codex, copilot or gemini.",
      )
    : ok(name);
}

async function sandbox(settings: Settings, env: Env): Promise<Outcome> {
  const { inForce, detail } = await describeContainment(settings.sandbox, env);
  return { state: inForce ? 'ok' : settings.sandbox === 'required' ? 'problem' : 'warning', detail };
}
