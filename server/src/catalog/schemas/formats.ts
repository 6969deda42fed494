import { isTimeZone } from '../../util/time-zones';

interface Format {
  /** What a value must do, after "must". */
  readonly demand: string;
  readonly test: (text: string) => boolean;
  /** It is for numbers, which are given as text. */
  readonly isNumeric?: boolean;
}

const DNS_LABEL = /^[a-z0-9](?:[-a-z0-9]*[a-z0-9])?$/;
const LABEL_NAME = /^[A-Za-z0-9](?:[-\w.]*[A-Za-z0-9])?$/;
const QUANTITY = /^[+-]?\d*(?:\.\d*)?(?:[KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)?$/;
const POD_FIELD =
  /^(?:metadata\.(?:name|namespace|uid|(?:labels|annotations)(?:\['.*'\])?)|spec\.(?:nodeName|host|serviceAccountName)|status\.(?:host|pod)IPs?)$/;

const QUOTA_NAME =
  /^(?:(?:requests\.|limits\.)?(?:cpu|memory|ephemeral-storage)|requests\.storage|pods|services(?:\.nodeports|\.loadbalancers)?|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas)$|^(?:requests\.)?hugepages-|\//;
const BACKSTEP = /(?:^|\/)\.\.(?:\/|$)/;

const isSubdomain = (text: string): boolean =>
  text.length <= 253 && text.split('.').every((part) => DNS_LABEL.test(part));

const isLabelName = (text: string): boolean => text.length <= 63 && LABEL_NAME.test(text);

function isLabelKey(text: string): boolean {
  const slash = text.indexOf('/');
  return isLabelName(text.slice(slash + 1)) && (slash < 0 || isSubdomain(text.slice(0, slash)));
}

/** The server lets leading zeros pass. */
function isAddress(text: string): boolean {
  const plain = text.replace(/\b0+(?=\d)/g, '');
  if (plain.includes(':')) return /^[\da-f:.]+$/i.test(plain) && URL.canParse(`http://[${plain}]`);
  return /^\d+(?:\.\d+){3}$/.test(plain) && plain.split('.').every((part) => Number(part) <= 255);
}

function isCidr(text: string): boolean {
  const [, address = '', bits] = /^([^/]+)\/(\d+)$/.exec(text) ?? [];
  return isAddress(address) && Number(bits) <= (address.includes(':') ? 128 : 32);
}

/** Go cannot tell an empty string from one that is left out. */
const unlessEmpty = (demand: string, test: Format['test']): Format => ({
  demand,
  test: (text) => text === '' || test(text),
});

const SUBDOMAIN_FORM = 'be at most 253 lower-case letters and digits, with "-" and "." only between them';
const HOST_FORM = 'be a lower-case DNS name with no scheme, port or path';
const CIDR_FORM = 'be a range of addresses such as 10.0.0.0/8';
const KEY_FORM =
  'be at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end, after an optional prefix such as "example.com/"';

/** The formats that the API server checks in a CRD's schema, as it checks them. */
export const CRD_FORMATS: Readonly<Record<string, Format>> = {
  byte: {
    demand: 'be base64 on one line',
    test: (text) => text.length % 4 === 0 && /^[A-Za-z0-9+/]+={0,2}$/.test(text),
  },
  'date-time': {
    demand: 'be a time such as 2025-01-31T08:00:00Z',
    test: (text) => /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:.\d+)?(?:Z|[+-]\d\d:\d\d)$/i.test(text),
  },
  // It passes if any part of it is one, and the units may be words.
  duration: { demand: 'be a duration with a unit, such as 30s', test: (text) => /\d\.?\s*\p{L}|^[+-]?0$/u.test(text) },
};

/** With those of its own code, under our names. Where Kubernetes versions differ, the most lenient counts. */
export const FORMATS: Readonly<Record<string, Format>> = {
  ...CRD_FORMATS,
  base64: unlessEmpty('be base64', (text) => {
    const compact = text.replace(/[\r\n]/g, '');
    return compact.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(compact);
  }),
  'go-int32': {
    demand: 'be between -2147483648 and 2147483647',
    test: (text) => Number(text) >= -(2 ** 31) && Number(text) < 2 ** 31,
    isNumeric: true,
  },
  quantity: {
    demand: 'be a quantity such as 500m, 1.5 or 2Gi',
    test: (text) => text.trim() !== '' && QUANTITY.test(text.trim()),
  },
  'dns-label': unlessEmpty(
    'be at most 63 lower-case letters and digits, with "-" only between them',
    (text) => text.length <= 63 && DNS_LABEL.test(text),
  ),
  'dns-subdomain': unlessEmpty(SUBDOMAIN_FORM, isSubdomain),
  'name-prefix': unlessEmpty(SUBDOMAIN_FORM, (text) => isSubdomain(text.replace(/-$/, 'a'))),
  host: unlessEmpty(HOST_FORM, (text) => isSubdomain(text.replace(/^\*\./, ''))),
  domain: unlessEmpty(
    'be a lower-case DNS name with a dot, such as example.com',
    (text) => isSubdomain(text) && text.includes('.'),
  ),
  'webhook-name': unlessEmpty(
    'be a lower-case DNS name of at least three parts, such as check.example.com',
    (text) => isSubdomain(text) && text.split('.').length > 2,
  ),
  'webhook-url': unlessEmpty('start with "https://" and have no user, query or fragment', (text) =>
    /^https:\/\/[^/@?#]+(?:\/[^?#]*)?\??#?$/i.test(text),
  ),
  'external-name': unlessEmpty(HOST_FORM, (text) => isSubdomain(text.replace(/\.$/, ''))),
  'domain-path': unlessEmpty('be a lower-case DNS name and a path, such as example.com/ingress', (text) =>
    isSubdomain(/^([^/]+)\/./.exec(text)?.[1] ?? ''),
  ),
  'driver-name': unlessEmpty(
    'be at most 63 letters and digits, with "-" and "." only between them',
    (text) => text.length <= 63 && isSubdomain(text.toLowerCase()),
  ),
  'limit-type': unlessEmpty('be "Container", "Pod" or "PersistentVolumeClaim"', (text) =>
    /^(?:Container|Pod|PersistentVolumeClaim)$|\//.test(text),
  ),
  'quota-name': unlessEmpty(
    'be a standard quota such as pods, limits.memory or requests.storage, or have a "/" as in count/deployments.apps',
    (text) => QUOTA_NAME.test(text),
  ),
  'json-path': unlessEmpty('start with "."', (text) => text.startsWith('.')),
  'path-segment': unlessEmpty('have no "/" or "%"', (text) => !/[/%]|^\.\.?$/.test(text)),
  'label-key': unlessEmpty(KEY_FORM, isLabelKey),
  'annotation-key': unlessEmpty(KEY_FORM, (text) => isLabelKey(text.toLowerCase())),
  'label-value': unlessEmpty(
    'be at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end',
    isLabelName,
  ),
  'data-key': unlessEmpty('have only letters, digits, "-", "_" and "."', (text) =>
    /^(?!\.$|\.\.)[-.\w]{1,253}$/.test(text),
  ),
  'resource-name': unlessEmpty(
    'be cpu, memory, ephemeral-storage, hugepages-SIZE or a name with a prefix such as "example.com/"',
    (text) => /^(?:cpu|memory|ephemeral-storage)$|^hugepages-|\//.test(text),
  ),
  'header-name': unlessEmpty('have only letters, digits and "-"', (text) => /^[-A-Za-z0-9]+$/.test(text)),
  'env-name': unlessEmpty('be printable ASCII with no "="', (text) => /^[ -<>-~]+$/.test(text)),
  'port-name': unlessEmpty(
    'be a port name: at most 15 lower-case letters and digits, with at least one letter, and "-" only between them',
    (text) => text.length <= 15 && DNS_LABEL.test(text) && /[a-z]/.test(text) && !text.includes('--'),
  ),
  percentage: unlessEmpty('be a number without quotes, or a percentage such as 25%', (text) => /^\d+%$/.test(text)),
  share: unlessEmpty(
    'be a number without quotes, or a percentage of at most 100%',
    (text) => /^\d+%$/.test(text) && parseInt(text) <= 100,
  ),
  'relative-path': unlessEmpty(
    'be a relative path with no ".."',
    (text) => !text.startsWith('/') && !BACKSTEP.test(text),
  ),
  'descending-path': unlessEmpty('be a path with no ".."', (text) => !BACKSTEP.test(text)),
  'absolute-path': unlessEmpty('start with "/"', (text) => text.startsWith('/')),
  'field-path': unlessEmpty(
    'be a field that pods may read, such as metadata.name, metadata.namespace, spec.nodeName or status.podIP',
    (text) => POD_FIELD.test(text),
  ),
  'container-resource': unlessEmpty('be "limits." or "requests." and a resource, such as limits.memory', (text) =>
    /^(?:limits|requests)\.(?:cpu$|memory$|ephemeral-storage$|hugepages-)/.test(text),
  ),
  'time-zone': unlessEmpty('be a time zone such as Europe/Paris or Etc/UTC', isTimeZone),
  'cluster-ip': unlessEmpty('be "None" or an IP address', (text) => text === 'None' || isAddress(text)),
  ip: unlessEmpty('be an IP address', isAddress),
  'routable-ip': unlessEmpty(
    'be an IP address that is not loopback, link-local or all zeros',
    (text) => isAddress(text) && !/^(?:127\.|169\.254\.|fe80:|(?:0\.0\.0\.0|::1?)$)/i.test(text),
  ),
  cidr: unlessEmpty(CIDR_FORM, isCidr),
  'padded-cidr': unlessEmpty(CIDR_FORM, (text) => isCidr(text.trim())),
};
