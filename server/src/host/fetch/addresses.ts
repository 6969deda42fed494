import type { Remote } from '../../workspace/remotes';

const SCHEMES = { chart: ['https', 'http', 'oci'], git: ['https', 'http', 'ssh'], file: ['https', 'http'] };

const HOST = String.raw`([a-z\d][\w.-]*|\[[\da-f:]+\])`;
const WITH_SCHEME = new RegExp(String.raw`^([a-z]+)://(?:\w[^/?#@]*@)?${HOST}(:\d+)?(?:/|$)`, 'i');
/** Git's short form for SSH. Without the user, it could be a drive or the name of a helper program. */
const SCP_LIKE = new RegExp(String.raw`^\w[\w.-]*@${HOST}:(?![-:])`, 'i');

function partsOf({ kind, url }: Remote): { scheme: string; host: string } | undefined {
  if (/[\s\p{Cc}\\]/u.test(url)) return undefined;
  const [, scheme, host, port = ''] = WITH_SCHEME.exec(url) ?? [];
  if (scheme && host) return { scheme, host: host.toLowerCase() + port };
  const short = kind === 'git' ? SCP_LIKE.exec(url)?.[1] : undefined;
  return short === undefined ? undefined : { scheme: 'ssh', host: short.toLowerCase() };
}

export function hostOf(remote: Remote): string | undefined {
  return partsOf(remote)?.host;
}

/** Why something is not downloaded. It is named by an untrusted repository, and its parts become arguments of programs. */
export function refusalOf(remote: Remote): string | undefined {
  const schemes = SCHEMES[remote.kind];
  if (!schemes.includes(partsOf(remote)?.scheme ?? ''))
    return `only ${schemes.join(', ')} addresses of a host are allowed`;
  if (remote.kind === 'git') return /^(?!-)[^\p{Cc}:]*$/u.test(remote.revision) ? undefined : 'that is not a revision';
  if (remote.kind === 'file') return undefined;
  if (!/^\w[\w.-]*(?:\/\w[\w.-]*)*$/.test(remote.name)) return 'that is not the name of a chart';
  return /^(?:(?!-)[\w.+*~^<>=!|, -]*|sha256:[\da-f]{64})$/.test(remote.version) ? undefined : 'that is not a version';
}
