import { memoizeText } from '../../util/memoize';
import { didYouMean } from '../../util/spelling';

/**
 * What a key says of its value. `secret`: it is one, or a collection of them. `secretScalar`: it is one, unless it is a
 * collection. `name`: it names or refers to something. `setting`: it is no credential, even among credentials.
 */
export type KeyKind = 'secret' | 'secretScalar' | 'name' | 'setting' | 'other';

const oneOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

// These match a key's words, in lower case and joined by spaces.
const PASSWORD = oneOf(
  String.raw`\w*passw(?:or)?ds? \w*passphrase (?:\w*(?:db|sql|smtp|mail|ssh|ftp|ldap|bind|admin|root|store|key|redis|vpn))?(?:pass|pwd?) passcode \w*tokens? \w*apikeys? psk requirepass masterauth pat`,
);
const KEY_PURPOSE = oneOf(`
  private priv access api secret encryption encrypt signing license licence master auth account client app application
  shared preshared session ssh deploy gpg hmac jwt admin root unseal routing service integration cookie network
  sec security fernet gossip cipher aes lapi activation recovery sas ingest subscription consumer
`);
const CREDENTIAL = oneOf(String.raw`
  ${PASSWORD} \w*secrets? credentials? creds dsn \w*salt pepper bearer dockerconfigjson kubeconfig
  ${KEY_PURPOSE}\s?keys? connection\s?strings? webhook\s?url key\s(?:data|base|pem) secure\sjson\sdata
  secrets?\s(?:values?|data|env(?:ironment)?(?:\svars|\svariables)?) (?:slack|discord|teams)\s(?:webhook|api\surl)
  t?otp\sseed recovery\scodes? snmp\scommunity docker\sauth\sconfig client\sassertion storage\ssas
  (?:^|(?:vault|bao|avp|approle)\s)secret\sid root\stoken\sid secret\s(?:string|text|phrase|seed) seed\sphrase client\scert\skey
  mnemonic pre\s?shared basic\sauth\susers otlp\s(?:\w+\s)?headers
`);
/** Files that mark a secret only by its position, so all of them is hidden. */
const CREDENTIAL_FILE = oneOf(
  String.raw`pgpass(?:\sconf)? netrc userlist(?:\stxt)? users\sacl (?:rclone|jaas)\sconf mongo\w*\skeyfile`,
);
const REFERENCE = oneOf(String.raw`
  names? namespaces? refs? nameoverride override selector labels stores? files? paths? envs property
  existing\s.* (?:value|env)\sfrom secret\skeys existingsecret (?:${PASSWORD}|user|username|id|key|url|file)\s(?:secret\s)?key
  ${oneOf('pull tls ssl ca crt cert certificate credentials? creds from existing kubernetes k8s config env environment vars use create target')}\ssecrets?
  pullsecrets?
`);
const SETTING = oneOf(String.raw`
  key keys type kind version group class mode policy strategy method provider engine format encoding algorithm enabled?
  interval ttl timeout duration expiry expiration lifetime seconds minutes hours days period length size count limit
  url uri endpoint server address host hostname domain port region bucket project user username login\sname email role
  audiences? scopes? issuer id image repository tag prefix suffix dir directory mount header field description wave hook
  options annotations lifespan claim time mtime retention encryption location filename cron level items
`);

const KINDS: readonly (readonly [RegExp, KeyKind])[] = [
  // Products and operators, whose values are ordinary configuration.
  [
    /(?:^| )(?:external|sealed|push) ?secrets?$|(?:^| )(?:1|one) ?password$|proxy pass$|^server tokens$|\b(?:max|per|num|total) .*tokens$|\b(?:input|output) tokens$|\b(?:max|per) token$/,
    'other',
  ],
  [new RegExp(`(?:^| )${REFERENCE}$`), 'name'],
  [new RegExp(`(?:^| )(?:${CREDENTIAL}|${CREDENTIAL_FILE})$`), 'secret'],
  [new RegExp(`(?:^| )${SETTING}$|^source$`), 'setting'],
  [
    new RegExp(
      `(?:^| )(?:${PASSWORD}|${KEY_PURPOSE} (?:key|secret)|connection strings) |(?:^| )(?:auth|authorization|sig|pin|cookie)$`,
    ),
    'secretScalar',
  ],
];

export const kindOfKey = memoizeText((key): KeyKind => {
  // An annotation that ends so names a Secret.
  if (/\.\w+\/.*-secret$/.test(key.slice(-200))) return 'name';
  // Argo CD's settings for a kind end with that kind, which may be Secret.
  if (key.startsWith('resource.customizations.')) return 'other';
  // Among variables, unlike fields, a key is seldom the name of one.
  const isKeyName =
    /(?:^|_)PUB(?:LIC|LISHABLE)?_|EXISTING|(?:PASSWORD|USER|USERNAME|CACHE|PARTITION|SORT|LABEL|ANNOTATION|TAINT|TOPOLOGY)_KEY/;
  if (/^[A-Z\d_]+_KEY$/.test(key) ? !isKeyName.test(key) : /^(?:[A-Z\d_]+_)?PROXY_PASS$/.test(key))
    return 'secretScalar';
  if (/^tls\.key$|\.(?:p12|pfx|jks)$|^PLEX_CLAIM$/.test(key)) return 'secretScalar';
  const words = wordsOf(key).replace(/\bp\w{6,8}$/, (word) => didYouMean(word, ['password']) ?? word);
  return KINDS.find(([pattern]) => pattern.test(words))?.[1] ?? 'other';
});

function wordsOf(key: string): string {
  return key
    .slice(key.lastIndexOf('/') + 1)
    .slice(-100)
    .replace(/([a-z\d])(?=[A-Z])|([A-Z])(?=[A-Z][a-z]{2})/g, '$1$2 ')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .replace(/^ |[\d ]+$/g, '');
}

/** Whether a key names one credential, and not a collection of them or a Secret. */
export function namesOneCredential(key: string): boolean {
  return isSecretKey(key) && !/(?:(?<!s)s|^secret|^auth|data|env|kubeconfig|cookie)$/.test(wordsOf(key));
}

const FIELD =
  /^(?:value|from|source|secret|create|generate\w*|auto\w*|random|raw|plain|inline|data|password|token|<<)$/;

/** Whether a key is one of those with which charts and operators say where a credential comes from. */
export function isUsualField(key: string): boolean {
  return FIELD.test(key) || (/^[a-z][A-Za-z_-]*$/.test(key) && ['name', 'setting'].includes(kindOfKey(key)));
}

/** Matches every text that holds a secret key, and is quicker than looking for keys. */
export const SECRET_KEY_HINT =
  /pass|pw|sw[or]|token|psk|secret|secure|cred|dsn|salt|pepper|bearer|dockerconfig|kubeconfig|key|connection|webhook|auth|cookie|(?:\b|_)(?:sig|pin|pat)\b|plex_claim|mnemonic|shared|phrase|otlp|otp|slack|recovery|snmp|assertion|_sas|netrc|userlist|\.acl|rclone|jaas/i;

export function isSecretKey(key: string): boolean {
  const kind = kindOfKey(key);
  return kind === 'secret' || kind === 'secretScalar';
}

/** A chart's checksum of other manifests. One of a Secret would let a weak password be guessed. */
export function isChecksum(key: string, text: string | undefined): boolean {
  return /^[\da-f]{7,64}$/.test(text ?? '') && /checksum|hash/i.test(key);
}
