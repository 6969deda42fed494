import { podSpecPathOf } from '../../../deployment/pods';
import { formatPath, isAbsent, type Match, rawTextAt, search } from '../../../document/access';
import type { Path } from '../../../document/value';
import { GATEWAY } from '../../../semantic/references/fields';
import { type Part, partUsesIn } from '../../../semantic/references/parts';
import { isResource, type Referrer } from '../../../semantic/references/references';
import { kindAndName } from '../../../semantic/wording';
import type { Analysis } from '../../analysis';
import { allReferrers, isEdited, placeIn, referrersNear } from './links';
import type { PartOccurrences } from './part-occurrences';
import { escaped, isApplication, renderedWith } from './sightings';

const PORT_FIELD = /(?<!im|ex|sup|re|trans)port|sectionName|listener/i;

function isPortField(path: Path): boolean {
  const [last = '', holder = ''] = path.filter((step) => typeof step === 'string').reverse();
  return PORT_FIELD.test(last === 'name' ? holder : last);
}

const wordPattern = (name: string): string => `(?<![a-z0-9-])${escaped(name)}(?![\\w:-])`;

/** After a port field, in a query by Prometheus' label, a path, an SRV record, `service:port` or `kubectl port-forward`. */
export function askingForPort({ name, owner }: Part): RegExp {
  const leads = [
    String.raw`(?:${PORT_FIELD.source}|port_?name|\bendpoint)[-\s"'\\:=~!([|]{1,8}`,
    String.raw`(?:ports|listeners)\b.{0,20}\bname\s*==?\s*\\?["']?|port:[\s{]*name: *["']?`,
    String.raw`\b_(?=[-.\w]+\._)|port-forward.{0,200}[ :]`,
    String.raw`(?<![\w-])${escaped(owner.name ?? '')}[:/]`,
  ];
  return new RegExp(`(?=${wordPattern(name)})(?<=${leads.join('|')})`, 'i');
}

/** Why something that is not followed may ask for a port or listener by this name. */
export function unseenPortReader(analysis: Analysis, found: PartOccurrences, part: Part): string | undefined {
  const { kind, name, owner } = part;
  const { resource } = owner;
  if (kind === 'port' && isAbsent(resource.value, 'spec', 'selector'))
    return `${kindAndName(resource)} has no selector, so its endpoints are made elsewhere and go by the port's name.`;
  const near = referrersNear(analysis, owner, [owner.name, owner.namespace, 'namespaceSelector']);
  const chart = near.find((one) => !isResource(one) && one.namespace === owner.namespace);
  const broad = found.uses.find(
    ({ from, reference }) => !reference && isResource(from) && from.type !== 'Service' && !podSpecPathOf(from.type),
  );
  if (chart && broad)
    return `${placeIn(analysis, broad.origin)} may also select what the chart ${chart.name} makes, which is not rendered.`;

  const [word, inText] = [new RegExp(wordPattern(name)), askingForPort(part)];
  const stray = renderedWith(analysis, name).find((match) => {
    const { subject, path, value, text } = match;
    if (!word.test(text) || isApplication(subject) || !near.includes(subject)) return false;
    const relabels = (): boolean => search(subject.value, (one) => rawTextAt(one)?.includes('_port_name')).length > 0;
    const isAsking =
      isPortField(path) ||
      inText.test(text) ||
      ((path.at(-1) === 'regex' || text.includes('_port_name')) && relabels());
    return isAsking && !isEdited(found, value.origin) && !isAccountedFor(subject, match);
  });
  return (
    stray &&
    `${placeIn(analysis, stray.value.origin)} may ask for a ${kind} named ${name}, in a way that is not followed.`
  );
}

/** It declares a port of its own, probes its own pod, or is followed to whatever it means. */
function isAccountedFor(subject: Referrer, { path }: Match): boolean {
  const field = formatPath(path);
  const hasPorts = isResource(subject) && ([GATEWAY, 'Service'].includes(subject.type) || podSpecPathOf(subject.type));
  return (
    (hasPorts && /(?:ports|listeners)\[\d+\]\.name$/.test(field)) ||
    /(?:httpGet|tcpSocket)\.port$/.test(field) ||
    partUsesIn(subject).some(
      ({ path: own, reference }) =>
        formatPath(own) === field && (!reference || (!!reference.target.name && !!reference.target.type)),
    )
  );
}

const protocolOf = (name: string): string | undefined =>
  /^(?:grpc-web|grpc|http2|https?|tcp|tls|udp|mongo|mysql|redis)(?=-|$)/.exec(name)?.[0];

/** Proxies read the protocol from the start of a Service's port name: Traefik `https`, and Istio several more. */
export function protocolChange(analysis: Analysis, { kind, name: old }: Part, name: string): string | undefined {
  if (kind !== 'port') return undefined;
  if (old.startsWith('https') !== name.startsWith('https'))
    return 'Traefik and Istio use TLS for a port whose name starts with https, so the new name may change the protocol.';
  const isIstio = (one: Referrer): boolean =>
    search(one.value, (_, path) => /^istio-injection$|\bistio\.io\//.test(String(path.at(-1)))).length > 0 ||
    /\bistio/.test(isResource(one) ? one.group : `${one.name} ${one.repository}`);
  return protocolOf(old) !== protocolOf(name) && allReferrers(analysis).some(isIstio)
    ? "Istio reads the protocol from the start of a port's name, and the new name would change it."
    : undefined;
}
