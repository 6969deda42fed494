import { chart } from '../repository';
import { appWith, configMap, PACKED, printing, web } from './helm';

const withSchema = (schema: object, given: string, values = '') =>
  web(configMap('blue'), { values, given, more: { 'web/values.schema.json': JSON.stringify(schema) } });

const REFUSAL = "values don't meet the specifications of the schema(s)";
const COLOUR = { properties: { colour: { enum: ['blue', 'green'] } } };
const ELSEWHERE = { $ref: 'https://example.com/schema.json' };

export const VALUES_CASES = {
  hits: [
    {
      name: 'another choice',
      files: withSchema(COLOUR, 'colour: «gren»'),
      says: "at '/colour': value must be one of 'blue', 'green'",
      fixes: [{ title: 'Change to green' }],
    },
    {
      name: 'a key that is not allowed',
      files: withSchema({ ...COLOUR, additionalProperties: false }, '«color»: blue'),
      says: "additional properties 'color' not allowed",
    },
    {
      name: 'another type, through a reference',
      files: withSchema(
        { properties: { size: { $ref: '#/$defs/count' } }, $defs: { count: { type: 'integer' } } },
        'size: «"2"»',
      ),
      says: "at '/size': got string, want integer",
    },
    {
      name: 'a missing key',
      files: withSchema({ properties: { tls: { required: ['host'] } } }, '«tls»: { port: 1 }'),
      says: "missing property 'host'",
    },
    {
      name: 'the alternative that came nearest',
      files: withSchema(
        { properties: { theme: { oneOf: [{ type: 'string' }, { type: 'object', ...COLOUR }] } } },
        'theme: { colour: «red» }',
      ),
      says: REFUSAL,
    },
    { name: 'a list as the values', files: web(configMap('blue'), { given: '- «a»' }), says: 'cannot unmarshal array' },
    {
      name: 'a scalar as the values of a dependency',
      files: printing('blue', 'cache: «true»', { metadata: PACKED, more: chart('web/charts/cache', {}) }),
      says: 'type mismatch on cache',
    },
  ],
  misses: [
    { name: 'a bad default that is overridden', files: withSchema(COLOUR, 'colour: blue', 'colour: red') },
    { name: 'a key that a null removes', files: withSchema(COLOUR, 'colour: null', 'colour: red') },
    { name: 'a remote reference', files: withSchema({ properties: { a: ELSEWHERE } }, 'a: 1'), isUnknown: true },
    {
      name: 'a remote reference under not or oneOf',
      files: withSchema({ not: ELSEWHERE, oneOf: [ELSEWHERE, {}] }, 'a: 1'),
      isUnknown: true,
    },
    {
      name: 'skipSchemaValidation',
      files: { ...withSchema(COLOUR, '', 'colour: red'), ...appWith('skipSchemaValidation: true') },
      isUnknown: true,
    },
    {
      name: 'a value that Argo CD fills in',
      files: { ...withSchema(COLOUR, ''), ...appWith('parameters: [{ name: colour, value: $ARGOCD_ENV_COLOUR }]') },
      isUnknown: true,
    },
    {
      name: 'references that multiply without end',
      files: withSchema(
        {
          $ref: '#/$defs/0',
          $defs: Object.fromEntries(
            Array.from({ length: 40 }, (_, at) => [
              at,
              at < 39 ? { allOf: Array(2).fill({ $ref: `#/$defs/${at + 1}` }) } : {},
            ]),
          ),
        },
        'a: 1',
      ),
      isUnknown: true,
    },
  ],
};
