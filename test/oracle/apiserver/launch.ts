import { type ChildProcess, spawn } from 'node:child_process';
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { Agent, request } from 'node:https';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const LOOPBACK = '127.0.0.1';
const START_TIMEOUT = 120_000;

export function findProgram(name: string): string {
  const found = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
  if (found) return found;
  throw new Error(
    `${name} is not on PATH. These tests need etcd, kube-apiserver and kubectl ` +
      '(conda-forge has them as etcd, kubernetes-server and kubernetes-client).',
  );
}

/** The sockets are held open together, so that the ports differ. */
async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, LOOPBACK));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

export async function until(isDone: () => Promise<boolean>, what: string): Promise<void> {
  const deadline = Date.now() + START_TIMEOUT;
  while (!(await isDone())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(200);
  }
}

export interface Answer {
  readonly ok: boolean;
  readonly status: number;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- whatever the server sends
  readonly body: any;
  readonly warnings: string[];
}

/** A throwaway kube-apiserver and etcd on loopback, with no controllers or webhooks. */
export class ApiServer {
  private readonly folder = mkdtempSync(join(tmpdir(), 'synclint-apiserver-'));
  private readonly token = randomBytes(24).toString('hex');
  private readonly children = new Map<string, ChildProcess>();
  private readonly certificate = join(this.folder, 'certs', 'apiserver.crt');
  private url = '';
  private agent?: Agent;

  static async start(): Promise<ApiServer> {
    const programs = ['etcd', 'kube-apiserver', 'kubectl'].map(findProgram);
    const server = new ApiServer();
    try {
      await server.launch(programs[0], programs[1]);
      return server;
    } catch (error) {
      await server.stop();
      throw error;
    }
  }

  private file(name: string, text: string): string {
    writeFileSync(join(this.folder, name), text, { mode: 0o600 });
    return join(this.folder, name);
  }

  private run(name: string, program: string, flags: Record<string, string | number>): void {
    const log = openSync(join(this.folder, `${name}.log`), 'w');
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    this.children.set(name, spawn(program, args, { stdio: ['ignore', log, log] }));
    closeSync(log);
  }

  private async launch(etcd: string, apiserver: string): Promise<void> {
    const [clientPort, peerPort, port] = await freePorts(3);
    const [client, peer] = [clientPort, peerPort].map((one) => `http://${LOOPBACK}:${one}`);
    this.url = `https://${LOOPBACK}:${port}`;
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    const key = this.file('account.key', privateKey.export({ type: 'pkcs1', format: 'pem' }).toString());

    this.run('etcd', etcd, {
      'data-dir': join(this.folder, 'etcd'),
      'listen-client-urls': client,
      'advertise-client-urls': client,
      'listen-peer-urls': peer,
      'initial-advertise-peer-urls': peer,
      'initial-cluster': `default=${peer}`,
    });
    this.run('kube-apiserver', apiserver, {
      'etcd-servers': client,
      'bind-address': LOOPBACK,
      'advertise-address': LOOPBACK,
      'secure-port': port,
      'endpoint-reconciler-type': 'none',
      'cert-dir': join(this.folder, 'certs'),
      'token-auth-file': this.file('tokens.csv', `${this.token},admin,admin,system:masters\n`),
      'anonymous-auth': 'false',
      'allow-privileged': 'true',
      'authorization-mode': 'RBAC',
      'service-account-issuer': this.url,
      'service-account-key-file': key,
      'service-account-signing-key-file': key,
      'service-cluster-ip-range': '10.0.0.0/24',
      'disable-admission-plugins': 'ServiceAccount,MutatingAdmissionWebhook,ValidatingAdmissionWebhook',
    });
    await until(() => this.isReady(), 'the API server to start');
  }

  private async isReady(): Promise<boolean> {
    for (const [name, child] of this.children) {
      if (child.exitCode === null && child.signalCode === null) continue;
      throw new Error(`${name} stopped:\n${readFileSync(join(this.folder, `${name}.log`), 'utf8').slice(-2000)}`);
    }
    try {
      this.agent = new Agent({ ca: readFileSync(this.certificate), keepAlive: true });
      return (await this.send('GET', '/readyz')).ok && (await this.send('GET', '/api/v1/namespaces/default')).ok;
    } catch {
      return false; // It has no certificate yet, or is not listening.
    }
  }

  async send(method: string, path: string, body?: unknown, type = 'application/json'): Promise<Answer> {
    const headers = { authorization: `Bearer ${this.token}`, 'content-type': type };
    const sent = request(this.url + path, { method, headers, agent: this.agent });
    const [response] = await once(sent.end(JSON.stringify(body)), 'response');
    const text = Buffer.concat(await response.toArray()).toString();
    return {
      ok: response.statusCode < 300,
      status: response.statusCode,
      body: response.headers['content-type']?.includes('json') ? JSON.parse(text) : text,
      warnings: response.headersDistinct.warning ?? [],
    };
  }

  /** Runs `kubectl ARGS -f -` on a manifest. The user's own kubeconfig and proxy play no part. */
  async kubectl(args: string[], manifest: string): Promise<{ ok: boolean; output: string }> {
    const flags = [`--server=${this.url}`, `--certificate-authority=${this.certificate}`, `--token=${this.token}`];
    const env = { HOME: this.folder, KUBECONFIG: this.file('kubeconfig', '') };
    const child = spawn(findProgram('kubectl'), [...flags, ...args, '-f', '-'], { env });
    child.stdin.end(manifest);
    const [stdout, stderr, [code]] = await Promise.all([
      child.stdout.toArray(),
      child.stderr.toArray(),
      once(child, 'close'),
    ]);
    return { ok: code === 0, output: Buffer.concat([...stdout, ...stderr]).toString() };
  }

  async stop(): Promise<void> {
    this.agent?.destroy();
    const running = [...this.children.values()].filter((child) => child.exitCode === null && child.signalCode === null);
    // The data is thrown away, so the slow graceful shutdown would gain nothing.
    await Promise.all(running.map((child) => (child.kill('SIGKILL'), once(child, 'exit'))));
    rmSync(this.folder, { recursive: true, force: true });
  }
}
