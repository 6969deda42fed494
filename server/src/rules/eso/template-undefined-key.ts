import { functionOf, type KeyRead, testedKeysIn } from '../../semantic/eso/key-reads';
import { fetchedKeysOf } from '../../semantic/eso/keys';
import { EXTERNAL_SECRET_TYPES } from '../../semantic/eso/kinds';
import { type OperatorTemplate, placeIn, sourceOf, templatesOf, usesEngineV2 } from '../../semantic/eso/templates';
import { listedKeys, meantKey } from '../../semantic/many-names';
import { isPlainTypo } from '../../semantic/references/similar-names';
import { operandsIn } from '../../template/ast';
import { type Fix, judgementFix, rewrite, unsafeFix } from '../fix';
import type { Rule } from '../rule';
import { isSpeltSoElsewhere } from '../support/misspellings';
import { databaseUrlWith } from './support/examples';
import { ESCAPE_ADVICE, readerOf } from './support/templates';

const NAME_ONLY = { known: new Set(['value']), isOpen: false };

export const templateUndefinedKey: Rule = {
  id: 'eso/template-undefined-key',
  severity: 'error',
  types: [...EXTERNAL_SECRET_TYPES, 'ConfigMap'],
  docs: {
    summary: 'A template reads a key that the ExternalSecret does not fetch.',
    symptoms: ['map has no entry for key'],
    why: `From 0.9.19 \`.key\` then fails with "map has no entry for key", even if it is piped to \`default\`; earlier versions wrote
\`<no value>\`. \`index . "key"\` gives empty text instead, which is reported only if nothing tests it or supplies a default.
A template reads the \`secretKey\` of an item, not its remote key or property. With \`dataFrom\` the keys are not known, and nothing is said.
Templates in a ConfigMap that \`templateFrom\` names are judged for each ExternalSecret that uses them.`,
    fix: 'Reads the fetched key with a similar name; in bulk only for a plain typo of a key that no template reads yet, and whose spelling the file repeats.',
    bad: { 'shop/db.yaml': databaseUrlWith('{{ .pasword }}') },
    good: { 'shop/db.yaml': databaseUrlWith('{{ .password }}') },
    references: ['https://external-secrets.io/latest/guides/templating/'],
  },

  *checkResource(resource, { versions }) {
    for (const template of templatesOf(resource)) {
      if (template.input === 'pushed') continue;
      const fails = versions.isWithin('eso', { since: '0.9.19' }) === true && usesEngineV2(template.resource);
      const { known, isOpen } = template.input === 'name' ? NAME_ONLY : fetchedKeysOf(template.resource);
      // With nothing fetched at all, that is the thing to fix.
      if (isOpen || known.size === 0) continue;
      for (const read of template.reads?.keys ?? []) {
        const [key = '', ...nested] = read.fields;
        if (nested.length > 0 || known.has(key) || isProvidedFor(read, template)) continue;
        const isFatal = fails && !read.viaIndex && template.input === 'fetched';
        const consequence = isFatal
          ? 'fails with "map has no entry for key"'
          : `writes ${read.viaIndex ? 'nothing' : '"<no value>"'} in its place`;
        const meant = meantKey(key, known);
        const mayBeForeign = template.holder !== template.resource && !meant;
        yield {
          at: placeIn(template, read),
          related: readerOf(template),
          severity: isFatal && !read.isConditional ? 'error' : 'warning',
          message: `There is no key ${key}, so the template ${consequence}. ${meant ? `Did you mean ${meant}?` : `It can read ${listedKeys(known, 6)}.`}${mayBeForeign ? ` ${ESCAPE_ADVICE}` : ''}`,
          restsOnAbsence: true,
          fixes: meant === undefined ? [] : correction(template, read, key, meant),
        };
      }
    }
  },
};

/** The template expects that the key may be missing. */
function isProvidedFor({ viaIndex, isConditional, node, fields }: KeyRead, { reads }: OperatorTemplate): boolean {
  if (isConditional && reads && testedKeysIn(reads).has(fields[0])) return true;
  if (!viaIndex) return false;
  if (node.type !== 'action' || node.pipeline.variables.length > 0) return true;
  const handlesEmpty = (name = ''): boolean => ['default', 'or', 'coalesce', 'empty', 'ternary'].includes(name);
  return [...operandsIn(node.pipeline)].some((operand) => handlesEmpty(functionOf(operand)));
}

function correction(template: OperatorTemplate, { end, viaIndex }: KeyRead, key: string, meant: string): Fix[] {
  const keyEnd = viaIndex ? end - 1 : end;
  const extent = { start: keyEnd - key.length, end: keyEnd };
  const isReadable = viaIndex ? /^[\w.-]+$/.test(meant) : /^[A-Za-z_]\w*$/.test(meant);
  const at =
    isReadable && template.text.slice(extent.start, extent.end) === key ? sourceOf(template, extent) : undefined;
  // If that key has its own reader, this one may be its sibling, which is yet to be fetched.
  const isRead = templatesOf(template.resource).some(({ reads }) =>
    reads?.keys.some(({ fields }) => fields[0] === meant),
  );
  const isEvident = !isRead && isPlainTypo(key, meant) && isSpeltSoElsewhere(key, meant, template.resource);
  return at ? [(isEvident ? unsafeFix : judgementFix)(`Change to ${meant}`, rewrite(at, meant))] : [];
}
