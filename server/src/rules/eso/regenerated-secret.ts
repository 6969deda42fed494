import { isAbsent, textAt, textOr } from '../../document/access';
import { isCertain } from '../../semantic/certainty';
import { EXTERNAL_SECRET_TYPES, inSpec, selectInSpec, specAt } from '../../semantic/eso/kinds';
import { judgementFix, set, unsafeFix } from '../fix';
import type { Rule } from '../rule';
import { secretFrom } from './support/examples';

/** Generators that make up a value, rather than get a token that expires. */
const RANDOM = ['Password', 'UUID', 'SSHKey'];

const GENERATED = { store: '', fetches: 'dataFrom:\n  - sourceRef:\n      generatorRef: { kind: Password, name: db }' };

export const regeneratedSecret: Rule = {
  id: 'eso/regenerated-secret',
  severity: 'info',
  types: EXTERNAL_SECRET_TYPES,
  docs: {
    summary: 'A generated password, UUID or SSH key changes every hour, because no `refreshInterval` is given.',
    why: `Each refresh runs the generator again, and the default interval is one hour. A database that was set up with the first
password then refuses the next. Nothing is said where an interval or \`refreshPolicy\` is written, or the target is immutable.`,
    fix: 'Sets the interval to zero. The value is still made anew if the Secret is deleted or altered.',
    bad: { 'shop/db.yaml': secretFrom('db', GENERATED) },
    good: { 'shop/db.yaml': secretFrom('db', { ...GENERATED, spec: 'refreshInterval: "0"' }) },
    references: ['https://external-secrets.io/latest/guides/generator/'],
  },

  *checkResource(resource) {
    const isHourly =
      isAbsent(specAt(resource), 'refreshInterval') &&
      textOr('Periodic', specAt(resource, 'refreshPolicy')) === 'Periodic' &&
      isAbsent(specAt(resource), 'target', 'immutable');
    const kinds = selectInSpec(resource, 'dataFrom.*.sourceRef.generatorRef.kind');
    const random = kinds.find(({ value }) => RANDOM.includes(textAt(value) ?? ''));
    if (!isHourly || !random || !isCertain(resource, 'fields')) return;
    // Tokens and fetched keys would no longer be renewed.
    const sources = ['data.*', 'dataFrom.*'].flatMap((pattern) => selectInSpec(resource, pattern));
    const isAllRandom = sources.every(({ value }) =>
      RANDOM.includes(textAt(value, 'sourceRef', 'generatorRef', 'kind') ?? ''),
    );
    const intent = set(resource, inSpec(resource, 'refreshInterval'), '0');
    yield {
      at: random.value.origin,
      message: `With no refreshInterval, a new ${textAt(random.value)} replaces the old one every hour. Set it to "0" to keep the first, or write the interval that you want.`,
      restsOnAbsence: true,
      fixes: [
        isAllRandom
          ? unsafeFix('Stop refreshing', intent)
          : judgementFix('Stop refreshing, its other sources too', intent),
      ],
    };
  },
};
