import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { unpackChart } from '../../deployment/helm/archive';
import { CHART_FILE } from '../../deployment/helm/chart';
import { isExactVersion, type Remote } from '../../workspace/remotes';
import { type Downloaded, FetchError, type Job, MissingProgram, runProgram } from './job';

/** Helm speaks plain HTTP to a registry only when told to. Like Docker, we allow that on this machine alone. */
const LOOPBACK = /^oci:\/\/(?:localhost|127(?:\.\d+){3}|\[::1\])(?::\d+)?(?:\/|$)/;

interface Repository {
  readonly name: string;
  readonly flags: readonly string[];
}

/** Pulls charts with the user's Helm, for one run. It changes none of Helm's own files. */
export class ChartPuller {
  private readonly repositories = new Map<string, Promise<Repository>>();
  private added: Promise<readonly { name: string; url: string }[]> | undefined;

  constructor(private readonly folder: string) {}

  async pull({ url: written, name, version }: Remote & { kind: 'chart' }, job: Job): Promise<Downloaded> {
    const url = written.replace(/\/+$/, '');
    const isDigest = version.startsWith('sha256:');
    const pulled = join(job.folder, 'pulled');
    await mkdir(pulled);
    const pull = (chart: string, flags: readonly string[]): Promise<string> =>
      this.helm(
        job,
        'pull',
        `--destination=${pulled}`,
        ...(version && !isDigest ? [`--version=${version}`] : []),
        ...flags,
        '--',
        chart,
      );
    if (url.startsWith('oci://')) {
      const chart = `${url}/${name}${isDigest ? `@${version}` : ''}`;
      await pull(chart, []).catch((error: unknown) => {
        if (!LOOPBACK.test(url) || !String(error).includes('HTTP response to HTTPS')) throw error;
        return pull(chart, ['--plain-http']);
      });
    } else {
      const repository = await this.repositoryAt(url, job);
      await pull(`${repository.name}/${name}`, repository.flags);
    }
    const [archive = ''] = await readdir(pulled);
    const content = join(job.folder, 'chart');
    const resolved = await unpack(join(pulled, archive), content, job);
    return { resolved, label: resolved, isPinned: isDigest || isExactVersion(version), content };
  }

  /** Its index is downloaded once. If the user has added it to Helm, it is used under that name, with its credentials. */
  private repositoryAt(url: string, job: Job): Promise<Repository> {
    const prepare = async (home: string): Promise<Repository> => {
      const cache = `--repository-cache=${home}`;
      await mkdir(home);
      const known = (await (this.added ??= this.listAdded(job))).find((one) => one.url.replace(/\/+$/, '') === url);
      if (known) {
        // Helm 3 reports a failed update on standard output, and still exits with 0.
        const said = await this.helm(job, 'repo', 'update', cache, '--', known.name);
        const why = /Unable to get an update[^\n]*\n\s*(.*)/.exec(said)?.[1];
        if (why) throw new FetchError(`helm: ${why}`);
        return { name: known.name, flags: [cache] };
      }
      const flags = [cache, `--repository-config=${join(home, 'repositories.yaml')}`];
      await this.helm(job, 'repo', 'add', ...flags, '--', 'repository', url);
      return { name: 'repository', flags };
    };
    const repository = this.repositories.get(url) ?? prepare(join(this.folder, `index-${this.repositories.size}`));
    this.repositories.set(url, repository);
    return repository;
  }

  private async listAdded(job: Job): Promise<{ name: string; url: string }[]> {
    try {
      return JSON.parse(await this.helm(job, 'repo', 'list', '--output=json')) as { name: string; url: string }[];
    } catch (error) {
      if (error instanceof MissingProgram) throw error;
      // Helm 3 fails if there are none.
      return [];
    }
  }

  private helm(job: Job, ...args: string[]): Promise<string> {
    // An index can name any scheme for a chart, and so choose which of the user's downloader plugins runs.
    return runProgram('helm', args, job, { ...process.env, HELM_PLUGINS: join(this.folder, 'no-plugins') });
  }
}

/** Writes an archive's plain files, and gives the chart's version. */
async function unpack(archive: string, folder: string, { maxBytes, signal }: Job): Promise<string> {
  if ((await stat(archive)).size > maxBytes) throw new FetchError(`it is larger than ${maxBytes / 2 ** 20} MiB`);
  const files = unpackChart(await readFile(archive));
  if (!(files instanceof Map)) throw new FetchError(files.reason);
  const version = versionIn(Buffer.from(files.get(CHART_FILE) ?? []).toString());
  if (version === undefined) throw new FetchError(`it has no ${CHART_FILE} with a version`);
  for (const [path, bytes] of files) {
    signal.throwIfAborted();
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), bytes);
  }
  return version;
}

function versionIn(text: string): string | undefined {
  try {
    const { version } = parse(text, { schema: 'failsafe', uniqueKeys: false, logLevel: 'error' }) as {
      version?: unknown;
    };
    return typeof version === 'string' && /^[\w.+-]+$/.test(version) ? version : undefined;
  } catch {
    return undefined;
  }
}
