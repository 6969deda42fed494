import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MAX_FILE_BYTES } from '../../workspace/files';
import { type Remote, REMOTE_FILE } from '../../workspace/remotes';
import { sha256 } from '../download-cache';
import { type Downloaded, FetchError, type Job } from './job';

/** A version or commit in the path, as in the URL of a release's manifests. */
const PINNED = /\/(?:v?\d+\.\d+\.\d+(?:-[\w.]+)?|[\da-f]{40})\//;

/** Downloads a manifest or values file, as kustomize and Helm do: with a plain request. */
export async function fetchFile({ url }: Remote, { folder, signal, maxBytes }: Job): Promise<Downloaded> {
  const address = new URL(url);
  const login = `${decodeURIComponent(address.username)}:${decodeURIComponent(address.password)}`;
  const headers = new Headers(login === ':' ? {} : { authorization: `Basic ${Buffer.from(login).toString('base64')}` });
  address.username = address.password = '';
  const response = await fetch(address, { signal, headers });
  if (!response.ok) throw new FetchError(`the server answers ${response.status}`);
  const limit = Math.min(maxBytes, MAX_FILE_BYTES);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    if ((size += chunk.length) > limit) throw new FetchError(`it is larger than ${limit / 2 ** 20} MiB`);
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  // A login page comes with status 200 too.
  if (/^\s*<(?:!doctype|html)/i.test(bytes.toString('utf8', 0, 200)))
    throw new FetchError('it is a web page, not YAML');
  const content = join(folder, 'file');
  await mkdir(content);
  await writeFile(join(content, REMOTE_FILE), bytes);
  const resolved = sha256(bytes);
  return { resolved, label: resolved.slice(0, 7), isPinned: PINNED.test(address.pathname), content };
}
