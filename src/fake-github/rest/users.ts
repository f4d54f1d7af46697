import { reaches, type Account, type Role } from '../model/accounts.js';
import { found } from '../model/errors.js';
import { timestamp } from '../model/format.js';
import type { World } from '../model/world.js';
import { ok, type Json, type Routes } from './call.js';
import { all, userJson } from './shapes.js';

export function permissionsJson(role: Role | null): Json {
  return {
    admin: reaches(role, 'admin'),
    maintain: reaches(role, 'maintain'),
    push: reaches(role, 'write'),
    triage: reaches(role, 'triage'),
    pull: reaches(role, 'read'),
  };
}

function profileJson(world: World, account: Account): Json {
  return {
    ...userJson(world, account),
    ...all(null, 'name email bio blog company hireable location'),
    ...all(0, 'followers following public_gists public_repos'),
    ...all(timestamp(0), 'created_at updated_at'),
  };
}

export const userRoutes: Routes = {
  'GET /users/{username}': (call) =>
    ok(profileJson(call.world, found(call.world.accounts.find(call.param('username'))))),

  'GET R/collaborators/{username}/permission': (call) => {
    const repo = call.repo('metadata:read', 'write');
    const login = call.param('username');
    const account = found(call.world.accounts.find(login), `${login} is not a user`);
    const role = repo.roleOf(account);
    const permission = (['admin', 'write', 'read'] as const).find((level) => reaches(role, level)) ?? 'none';
    const user = {
      ...userJson(call.world, account),
      permissions: permissionsJson(role),
      role_name: role ?? '',
    };
    return ok({ permission, role_name: role ?? '', user });
  },
};
