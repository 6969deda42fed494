import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseBaseline } from '../server/src/analysis/baseline/stored';
import { parseVersion } from '../server/src/catalog/version';
import { unpackChart } from '../server/src/deployment/helm/archive';
import { withParameters } from '../server/src/deployment/helm/parameters';
import { matchesSelectorText } from '../server/src/deployment/selectors';
import { parseRemoteBase } from '../server/src/deployment/sources/remote-bases';
import { pathsOfPointer } from '../server/src/deployment/sync/field-paths';
import { jsonMistakesIn } from '../server/src/document/json-syntax';
import { parseQuantity } from '../server/src/document/quantity';
import { fromPlain, mapping } from '../server/src/document/value';
import { parseRefs } from '../server/src/host/git-refs';
import { parseBackupUrl } from '../server/src/semantic/longhorn/backup-url';
import { parseJobSelector } from '../server/src/semantic/longhorn/parameter-value';
import { parseTolerations } from '../server/src/semantic/longhorn/tolerations';
import { meetsConstraint } from '../server/src/template/functions/versions';
import { parseDuration } from '../server/src/util/duration';
import { fuzzing } from './support/fuzz';
import { mistyped } from './support/mistyped';
import { archive } from './support/servers';

// The parsers of YAML, templates, jq, cron schedules and globs are fuzzed beside their own tests.

const PIECES = [...'"\'\\{}[](),.:;=/@%?#*|^~<>!+- \n\t\0é', '😀', '%zz', '__proto__', 'null', '9'.repeat(30), ''];

const garbled = (sound: string) => mistyped(sound, PIECES).chain((once) => mistyped(once, PIECES));

const JSON_TEXT = '{"a": [1, -2.5e3, true, null], "b": {"c": "d\\n\\u00e9"}}';
const BASELINE = '{"version": 1, "findings": [{"rule": "a/b", "file": "c.yaml", "fingerprint": "0123", "count": 2}]}';

describe('a parser throws on no garbled text', { timeout: 0 }, () => {
  it.each<[string, string, (text: string) => unknown]>([
    ['a version', 'v1.12.3-rc.1+build', parseVersion],
    ['a version range', '>=1.2.3-0 <2 || ^3.x, ~4.5 || 6 - 7', (text) => meetsConstraint(text, '1.5.0')],
    ['a duration', '1h30m15.5s', parseDuration],
    ['a quantity', '1.5e3Mi', parseQuantity],
    ['a label selector', 'tier=web,env in (a,b),!legacy', (text) => matchesSelectorText(text, fromPlain({ env: 'a' }))],
    ['a JSON pointer', '/spec/ports/0/a~1b', pathsOfPointer],
    ['a remote base', 'https://git.example.com/acme/gitops.git//base?ref=v1&timeout=9', parseRemoteBase],
    ['a list of Git refs', `${'a'.repeat(40)}\trefs/tags/v1\n${'b'.repeat(40)}\trefs/tags/v1^{}\n`, parseRefs],
    ['a backup target', 's3://bucket@eu-west-1:9000/path?nfsOptions=soft,timeo=3', parseBackupUrl],
    ['a job selector', '[{"name": "daily", "isGroup": true}]', parseJobSelector],
    ['tolerations', 'key=value:NoSchedule; other:NoExecute', parseTolerations],
    ['a baseline', BASELINE, parseBaseline],
    [
      "a Helm parameter's name",
      'a.b[2].c\\.d[0][1]',
      (name) => withParameters(mapping(), fromPlain([{ name, value: '1' }])),
    ],
    [
      "a Helm parameter's value",
      '{a,b\\,c,$$d,${E}}',
      (value) => withParameters(mapping(), fromPlain([{ name: 'a', value }])),
    ],
  ])('of %s', (_, sound, parse) => {
    fc.assert(
      fc.property(garbled(sound), (text) => void expect(() => parse(text)).not.toThrow()),
      fuzzing(300),
    );
  });
});

it('finds mistakes only in JSON that JSON.parse refuses, and places them within it', { timeout: 0 }, () => {
  const parses = (text: string) => {
    try {
      JSON.parse(text);
      return true;
    } catch {
      return false;
    }
  };
  fc.assert(
    fc.property(garbled(JSON_TEXT), (text) => {
      const isWrong = ({ start }) => parses(text) || start < 0 || start > text.length;
      expect(jsonMistakesIn(text).filter(isWrong)).toEqual([]);
    }),
    fuzzing(1000),
  );
});

it('unpacks a garbled archive to files below its chart, or says why not', { timeout: 0 }, () => {
  const tar = gunzipSync(archive({ 'shop/Chart.yaml': 'name: shop\n', 'shop/templates/a.yaml': 'a: b\n' }));
  const changes = fc.array(fc.tuple(fc.nat(1600), fc.constantFrom(0, 46, 47, 48, 55, 120, 255)), { maxLength: 6 });
  fc.assert(
    fc.property(changes, fc.nat(tar.length), (bytes, cut) => {
      const copy = Buffer.from(tar);
      for (const [at, byte] of bytes) copy[at] = byte;
      const files = unpackChart(gzipSync(copy.subarray(0, cut % 2 === 0 ? undefined : cut)));
      if (!(files instanceof Map)) return void expect(files.reason).not.toBe('');
      expect([...files.keys()].filter((path) => /^\/|(?:^|\/)\.\.(?:\/|$)/.test(path))).toEqual([]);
    }),
    fuzzing(300),
  );
});
