import { testRule } from '../../support/rule-harness';

const generator = (kind: string, spec: string) => ({
  'password.yaml': `apiVersion: generators.external-secrets.io/v1alpha1\nkind: ${kind}\nmetadata: { name: db }\nspec: ${spec}\n`,
});
const password = (fields: string) => generator('Password', `{ ${fields} }`);

testRule('eso/impossible-password', {
  hits: [
    { name: 'eleven digits by default', files: password('«length»: 44'), fixes: [{ title: 'allowRepeat' }] },
    {
      name: 'more than the length',
      files: password('«length»: 8, digits: 5, symbols: 4, allowRepeat: true'),
      fixes: [],
    },
    { name: 'too few symbols to choose from', files: password('«length»: 16, symbolCharacters: "-_"') },
    { name: 'too few letters', files: password('«length»: 32, digits: 5, symbols: 0, noUpper: true') },
    {
      name: 'the same for a cluster',
      files: generator('ClusterGenerator', '{ kind: Password, generator: { passwordSpec: { «length»: 64 } } }'),
    },
  ],
  misses: [
    { name: 'ten digits by default', files: password('length: 43') },
    { name: 'repeats', files: password('length: 64, allowRepeat: true') },
    { name: 'just enough room', files: password('length: 8, digits: 4, symbols: 4') },
    { name: 'the default length', files: password('length: 0, digits: 5') },
    { name: 'a count that is filled in later', files: password('length: 64, digits: "${DIGITS}"') },
  ],
});
