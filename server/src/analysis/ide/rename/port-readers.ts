import { APPLICATION, APPLICATION_SET, CRD } from '../../../deployment/kinds';
import { podSpecPathOf } from '../../../deployment/pods';
import { formatPath, isAbsent, type Match, rawTextAt, search } from '../../../document/access';
import type { Path } from '../../../document/value';
import { GATEWAY } from '../../../semantic/references/fields';
import { type Part, partUsesIn } from '../../../semantic/references/parts';
import { isResource, type Referrer } from '../../../semantic/references/references';
import { kindAndName } from '../../../semantic/wording';
import { memoizeByKey } from '../../../util/memoize';
import type { Analysis } from '../../analysis';
import { allReferrers, isEdited, placeIn, referrersNear } from './links';
import type { PartOccurrences } from './part-occurrences';

const PORT_FIELD = /(?<!im|ex|sup|re|trans)port|sectionName|listener/i;

export function isPortField(path: Path): boolean {
  const [last = '', holder = ''] = path.filter((step) => typeof step === 'string').reverse();
  return PORT_FIELD.test(last === 'name' ? holder : last);
}

const wordPattern = (name: string): string => `(?<![a-z0-9-])${name.replaceAll('.', '\\.')}(?![\\w:-])`;

const textsWith = memoizeByKey(({ value: root }: Referrer, name: string): Match[] => {
  const word = new RegExp(wordPattern(name));
  return search(root, (value) => word.test(rawTextAt(value) ?? ''));
});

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

  // An embedded manifest, a query by Prometheus' label, an SRV record, and `service:port`.
  const leads = [
    String.raw`(?:${PORT_FIELD.source}|port_?name|\bendpoint)[-\s"'\\:=~!([|]{1,8}`,
    String.raw`\b_(?=[-.\w]+\._)`,
    String.raw`(?<![\w-])${owner.name?.replace(/\W/g, '\\$&')}[:/]`,
  ];
  const inText = new RegExp(leads.map((lead) => lead + wordPattern(name)).join('|'), 'i');
  for (const subject of near) {
    if (isResource(subject) && [APPLICATION, APPLICATION_SET, CRD].includes(subject.type)) continue;
    const relabels = (): boolean =>
      search(subject.value, (value) => rawTextAt(value)?.includes('_port_name')).length > 0;
    const stray = textsWith(subject, name).find((match) => {
      const { path, value } = match;
      const text = rawTextAt(value) ?? '';
      const isAsking =
        isPortField(path) ||
        inText.test(text) ||
        ((path.at(-1) === 'regex' || text.includes('_port_name')) && relabels());
      return isAsking && !isEdited(found, value.origin) && !isAccountedFor(subject, match);
    });
    if (stray)
      return `${placeIn(analysis, stray.value.origin)} may ask for a ${kind} named ${name}, in a way that is not followed.`;
  }
  return undefined;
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
