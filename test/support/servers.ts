import { spawn } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { createTar } from 'nanotar';
import { onTestFinished } from 'vitest';
import { commitAll, git } from './git';
import { inFolder, PROGRAM, writeFiles } from './program';

export type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;

/** An HTTP server on loopback that notes the paths it is asked for. Setting `handler` changes how it answers. */
export async function serve(handler: Handler) {
  const server = { url: '', host: '', requests: [] as string[], handler };
  const http = createServer((request, response) => {
    server.requests.push(request.url);
    server.handler(request, response);
  });
  await new Promise<void>((resolve) => http.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void http.close().closeAllConnections());
  server.host = `127.0.0.1:${(http.address() as AddressInfo).port}`;
  server.url = `http://${server.host}`;
  return server;
}

export const serving =
  (files: Record<string, string | Uint8Array>): Handler =>
  ({ url }, response) => {
    const content = files[url.slice(1).replace(/\?.*/, '')];
    response.writeHead(content === undefined ? 404 : 200).end(content);
  };

export const hanging: Handler = () => {};
export const failing: Handler = (_, response) => response.writeHead(500).end();

export const behindLogin =
  (login: string, handler: Handler): Handler =>
  (request, response) =>
    request.headers.authorization === `Basic ${btoa(login)}`
      ? handler(request, response)
      : response.writeHead(401, { 'www-authenticate': 'Basic realm="test"' }).end();

/** Git's own HTTP server, for the repositories in a folder. */
export const gitBackend =
  (folder: string): Handler =>
  (request, response) => {
    const [path, query = ''] = request.url.split('?');
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: folder,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: request.headers['git-protocol'] as string,
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      CONTENT_TYPE: request.headers['content-type'],
      REQUEST_METHOD: request.method,
      PATH_INFO: path.replace('.git/', '/'),
      QUERY_STRING: query,
    };
    const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
    request.pipe(backend.stdin).on('error', () => {});
    void backend.stdout.toArray().then((chunks) => {
      const output = Buffer.concat(chunks);
      const end = output.indexOf('\r\n\r\n');
      const lines = output.toString('latin1', 0, end).split('\r\n');
      const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
      response.writeHead(parseInt(Status), headers).end(output.subarray(end + 4));
    });
  };

/** A served repository, `acme/config`, to which `push` commits. */
export async function gitServer(files: Record<string, string | Uint8Array> = {}) {
  const home = inFolder({ 'acme/config/README': '' });
  const folder = join(home, 'acme/config');
  const push = (changed: typeof files, tag?: string) => {
    writeFiles(folder, changed);
    const commit = commitAll(folder);
    if (tag) git(folder, 'tag', '--annotate', '--message', tag, tag);
    return commit;
  };
  const first = push(files, 'v1.0.0');
  const server = await serve(gitBackend(home));
  return Object.assign(server, { repoURL: `${server.url}/acme/config.git`, folder, push, first });
}

export function archive(files: Record<string, string | Uint8Array>) {
  return gzipSync(createTar(Object.entries(files).map(([name, data]) => ({ name, data }))));
}

export function packedChart(name: string, version: string, files: Record<string, string> = {}) {
  const all = { 'Chart.yaml': `apiVersion: v2\nname: ${name}\nversion: ${version}\n`, ...files };
  return archive(Object.fromEntries(Object.entries(all).map(([path, text]) => [`${name}/${path}`, text])));
}

/** A chart repository with archives by `name version`. */
export function chartRepository(charts: Record<string, Uint8Array | string>): Handler {
  const entries = {};
  const files = {};
  for (const [key, bytes] of Object.entries(charts)) {
    const [name, version] = key.split(' ');
    files[`${name}-${version}.tgz`] = bytes;
    (entries[name] ??= []).push({ apiVersion: 'v2', name, version, urls: [`${name}-${version}.tgz`] });
  }
  return serving({ ...files, 'index.yaml': JSON.stringify({ apiVersion: 'v1', entries }) });
}

/** A user with a repository, and a home and a cache of their own. The servers run in this process, so nothing may block. */
export function userOf(files: Record<string, string>) {
  const [folder, home] = [inFolder({ '.synclint.yaml': '', ...files }), inFolder({})];
  const cache = join(home, 'cache');
  const env = { PATH: process.env.PATH, HOME: home, SYNCLINT_CACHE: cache, GIT_CONFIG_NOSYSTEM: '1' };
  const start = (program: string, args: string[]) => {
    const child = spawn(program, args, { cwd: folder, env, stdio: ['ignore', 'pipe', 'pipe'] });
    const [stdout, stderr] = [child.stdout, child.stderr].map(async (stream) => (await stream.toArray()).join(''));
    const status = new Promise((resolve) => child.on('close', resolve));
    const ended = async () => ({ status: await status, stdout: await stdout, stderr: await stderr });
    return Object.assign(ended(), { child });
  };
  const synclint = (...args: string[]) => start(process.execPath, [PROGRAM, ...args]);
  const json = async (...args: string[]) => JSON.parse((await synclint(...args, '--format=json')).stdout);
  return {
    folder,
    home,
    cache,
    env,
    start,
    synclint,
    /** The names of each app's resources, and then why there may be more. */
    apps: async (...args: string[]) =>
      Object.fromEntries(
        (await json('apps', ...args)).apps.map((app) => [
          app.name,
          [...app.resources.map(({ name }) => name), ...app.incomplete],
        ]),
      ),
    findings: async (...args: string[]) => (await json('check', ...args)).findings,
    /** What the cache holds in one of its folders. */
    cached: (part: string) => (readdirSync(cache).includes(part) ? readdirSync(join(cache, part)) : []),
  };
}

export const configMap = (name: string) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;

export const claim = (size: string) =>
  `apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: data\nspec:\n  accessModes: [ReadWriteOnce]\n  resources:\n    requests:\n      storage: ${size}\n`;
