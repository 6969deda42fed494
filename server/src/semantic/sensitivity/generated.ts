import { kindOfKey } from './keys';

/** Longer text is a certificate or a file, and is searched instead. */
const ONE_WORD = /^(?!\/[a-z]{3,}\/)(?:[a-z\d]{3,9}:)?[\w+/.~!#%*^@&$?-]{20,200}={0,2}$/;
const WORD = /[A-Z]?[a-z]{3,}|[A-Z]{4,}|[\da-f]{7,}|\d{4,}|[._-]/g;
const PUBLIC =
  /pub|cert|alert(?:name)?$|fingerprint|thumbprint|checksum|digest|sha\d|site.?key|(?:idempotency|cache|host).?key/i;
const PUBLIC_PEM = /(-----BEGIN (?:CERTIFICATE|(?:RSA )?PUBLIC KEY)-----)([A-Za-z\d+/=\s]+)(?=-----END)/g;

/** Whether a value is a credential by its looks, under a key that says neither that it is one nor what else it is. */
export function looksGenerated(key: string, text: string, isName = false): boolean {
  if (text.length < 20 || !ONE_WORD.test(text) || PUBLIC.test(key)) return false;
  // A path, an address or a version is made of short parts.
  if (/[/.]/.test(text) && !/[^/._-]{10}/.test(text)) return false;
  // In most charts this names a key of a Secret, but to Pushover and others it is a credential.
  if (/user[_-]?key$/i.test(key) && /^(?:[a-z\d]+|(?=.*\d.*\d)[A-Za-z\d]+)$/.test(text)) return true;
  const isKey = /keys?\d*$/i.test(key);
  if (!isKey && (['name', 'setting'].includes(kindOfKey(key)) || decoded(text) !== '')) return false;
  if (/[a-z]/.test(text) && /[A-Z].*[A-Z].*[A-Z]/.test(text)) return text.replace(WORD, '').length > text.length * 0.4;
  // In one case, it looks like the hashes and ids that are all over manifests.
  return (
    isKey && !isName && /^(?:\w{1,12}[_:-])?(?=(?:[a-z]*\d){3})(?=\d*[a-z])[a-z\d]{20,}$|^[\da-f-]{36}$/i.test(text)
  );
}

/** One word of digits and letters of both cases, or a long one in hexadecimal. */
const MIXED = /^\s*["']?(?!\S*(?::\/\/|\{\{))(?=\S*\d)(?=\S*[a-z])(?=\S*[A-Z]|[\da-f]{20})\S{8}/;

/** The same for a value whose key a mistake has taken. Less is enough there, which would hide versions and sizes elsewhere. */
export function mayBeGenerated(text: string): boolean {
  return MIXED.test(text) || holdsGenerated(text.replace(/:(?!\S)|[[\]{}]/g, ' '));
}

/** The text, at the same length, with nothing random left in its certificates and public keys. */
export function withPublicPemBlanked(text: string): string {
  return text.replace(PUBLIC_PEM, (_, head: string, body: string) => head + body.replace(/[\w+/]/g, 'a'));
}

export function holdsGenerated(text: string): boolean {
  return text.split(/[\s"',]/).some((word) => looksGenerated('', word));
}

/** The text that some base64 stands for; empty if it is binary. */
export function decoded(base64: string): string {
  const text = Buffer.from(base64, 'base64').toString();
  return text.slice(0, 30).includes('\uFFFD') ? '' : text;
}
