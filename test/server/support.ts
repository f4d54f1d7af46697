import { createHmac, randomUUID } from 'node:crypto';

export const SECRET = 'webhook-secret';

export function headersFor(event, body, { secret = SECRET, id = randomUUID() } = {}) {
  return {
    'content-type': 'application/json',
    'x-github-event': event,
    'x-github-delivery': id,
    'x-hub-signature-256': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
  };
}

/** Sends a payload, or a string as it is, the way GitHub does. */
export async function deliver(url, event, payload, options = {}) {
  const body = typeof payload === 'string' ? payload : JSON.stringify(payload);
  const headers = headersFor(event, body, options);
  const answer = await fetch(`${url}/webhooks/github`, { method: 'POST', headers, body });
  return { status: answer.status, ...(await answer.json()) };
}

/** Creates a GitHub App in the stand-in. It is installed wherever `slug[bot]` is a collaborator. */
export async function createApp(github, slug) {
  const answer = await fetch(`${github.url}/app-manifests/${slug}/conversions`, { method: 'POST' });
  const { id, pem } = await answer.json();
  return { GITHUB_APP_ID: String(id), GITHUB_APP_PRIVATE_KEY: pem };
}
