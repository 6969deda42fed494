import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const LOOPBACK = '127.0.0.1';
const PATIENCE = 120_000;

export function findProgram(name: string): string {
  const found = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
  if (found) return found;
  throw new Error(`${name} is not on PATH. docs/contributing.md says what these tests need.`);
}

/** The sockets are held open together, so that the ports differ. */
export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, LOOPBACK));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

export async function until(isDone: () => Promise<boolean>, what: string): Promise<void> {
  const deadline = Date.now() + PATIENCE;
  while (!(await isDone())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(100);
  }
}

const isRunning = (child: ChildProcess) => child.exitCode === null && child.signalCode === null;

/** Servers that run in the background, with a folder for their data and logs. */
export class Programs {
  readonly folder: string;
  private readonly children = new Map<string, ChildProcess>();

  constructor(purpose: string) {
    this.folder = mkdtempSync(join(tmpdir(), `synclint-${purpose}-`));
  }

  file(name: string, text: string): string {
    writeFileSync(join(this.folder, name), text, { mode: 0o600 });
    return join(this.folder, name);
  }

  /** `flags` are written as `--flag=value`, unless they are a list. */
  run(name: string, flags: string[] | Record<string, string | number>, { program = name, env = process.env } = {}) {
    const args = Array.isArray(flags) ? flags : Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    const log = openSync(join(this.folder, `${name}.log`), 'w');
    this.children.set(name, spawn(findProgram(program), args, { cwd: this.folder, env, stdio: ['ignore', log, log] }));
    closeSync(log);
  }

  expectRunning(): void {
    for (const [name, child] of this.children)
      if (!isRunning(child))
        throw new Error(`${name} stopped:\n${readFileSync(join(this.folder, `${name}.log`), 'utf8').slice(-2000)}`);
  }

  /** The data is thrown away, so the slow graceful shutdown would gain nothing. */
  async stop(): Promise<void> {
    const running = [...this.children.values()].filter(isRunning);
    await Promise.all(running.map((child) => (child.kill('SIGKILL'), once(child, 'exit'))));
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
