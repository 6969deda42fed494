import {
  at,
  flagAt,
  isAbsent,
  isClosed,
  isPresent,
  itemsAt,
  mapAt,
  spellingAt,
  textAt,
} from '../../../../document/access';
import { isSet } from '../../../../document/presence';
import { hasSchemaType, PERL_SYNTAX } from '../../../../document/schema-scan';
import { type Part } from '../../../../semantic/parts';
import { compileRegex } from '../../../../util/regex';
import { quoted } from '../../../support/field-wording';
import {
  all,
  certainAt,
  certainText,
  each,
  forbids,
  given,
  isNamedAfter,
  needs,
  type Objection,
  oneOf,
  only,
  refuses,
  type Row,
  unique,
  when,
} from './row';

function* storesOneVersion({ value }: Part): Generator<Objection> {
  const flags = itemsAt(value, 'versions').map((version) =>
    version.origin.maybe ? undefined : flagAt(version, 'storage'),
  );
  if (flags.length === 0 || flags.includes(undefined) || !isClosed(value, 'versions')) return;
  const count = flags.filter(Boolean).length;
  if (count !== 1) yield { path: ['versions'], clause: `${count} versions have "storage: true", and not exactly one` };
}

const APPROVAL = 'api-approved.kubernetes.io';

function* groupIsApproved({ value }: Part): Generator<Objection> {
  const isProtected = /(?:^|\.)(?:k8s|kubernetes)\.io$/.test(certainText(value, 'spec.group') ?? '');
  if (isProtected && isAbsent(value, 'metadata', 'annotations', APPROVAL))
    yield {
      path: ['spec', 'group'],
      clause: `The group is Kubernetes' own, and the annotation "${APPROVAL}" is missing`,
      isLack: true,
    };
}

// document/schema-scan.ts must doubt whatever the checks of a schema object to, or a large CRD is not parsed for them.

function* fieldsAreNamedOrFree({ value }: Part): Generator<Objection> {
  const key = 'additionalProperties';
  if (
    isPresent(value, key) &&
    (flagAt(value, key) === false || mapAt(value, key)) &&
    certainAt(value, 'properties.*').length > 0
  )
    yield { path: [key], clause: '"properties" and "additionalProperties" are both set' };
}

function* defaultHasItsType({ value }: Part): Generator<Objection> {
  const [type, preset] = [certainText(value, 'type'), at(value, 'default')];
  if (
    type &&
    preset?.kind === 'scalar' &&
    !preset.origin.maybe &&
    spellingAt(preset) !== undefined &&
    !hasSchemaType(preset.value, type)
  )
    yield { path: ['default'], clause: `The default is not of the type ${quoted(type)}` };
}

const [LIST_TYPE, MAP_KEYS] = ['x-kubernetes-list-type', 'x-kubernetes-list-map-keys'];

function* keysAreAlwaysThere({ value }: Part): Generator<Objection> {
  const required = itemsAt(value, 'items', 'required').map((name) => textAt(name));
  if (!isClosed(value, 'items', 'required') || required.includes(undefined)) return;
  for (const { path, value: key } of certainAt(value, `${MAP_KEYS}.*`)) {
    const name = textAt(key);
    if (name && !required.includes(name) && isAbsent(value, 'items', 'properties', name, 'default'))
      yield { path, clause: `The key ${quoted(name)} is not required in the items and has no default`, isLack: true };
  }
}

function* leavesMetadataAlone({ value }: Part): Generator<Objection> {
  for (const { path } of certainAt(value, 'properties.metadata.properties.*'))
    if (path.at(-1) !== 'name' && path.at(-1) !== 'generateName')
      yield { path, clause: 'The schema describes more of "metadata" than "name" and "generateName"' };
}

const keywordsAgree = all(
  forbids('$ref uniqueItems oneOf.*.type allOf.*.type'),
  refuses('anyOf.*.type', /^(?!integer$|string$)/, '"type" is not allowed here'),
  refuses(
    'pattern',
    { test: (text) => PERL_SYNTAX.test(text) && text.length < 1000 && !compileRegex(text) },
    'It must be a regular expression that Go takes, with no lookahead or backreference',
  ),
  fieldsAreNamedOrFree,
  defaultHasItsType,
  given(MAP_KEYS, true, oneOf(LIST_TYPE, 'map')),
  when(LIST_TYPE, 'map', all(needs(MAP_KEYS), keysAreAlwaysThere)),
);

/** The schemas under `anyOf` and its like only add conditions, and must have no type. */
function* isStructural(part: Part): Generator<Objection> {
  const { value } = part;
  const isFree = ['x-kubernetes-int-or-string', 'x-kubernetes-preserve-unknown-fields'].some(
    (key) => isSet(value, key) !== false,
  );
  if (value.kind !== 'map') return;
  if (!isFree) yield* needs('type')(part);
  yield* when('type', 'array', needs('items'))(part);
  yield* keywordsAgree(part);
  for (const pattern of ['properties.*', 'items', 'additionalProperties']) yield* each(pattern, isStructural)(part);
}

export const CRD_ROWS: readonly Row[] = [
  ['CustomResourceDefinition', isNamedAfter('spec.names.plural')],
  ['CustomResourceDefinitionSpec', storesOneVersion],
  ['CustomResourceDefinitionSpec', unique('versions', 'name')],
  ['CustomResourceValidation', each('openAPIV3Schema', isStructural)],
  ['CustomResourceValidation', each('openAPIV3Schema', leavesMetadataAlone)],
  ['CustomResourceDefinition', only({ isOnCreate: true }, groupIsApproved)],
  ['CustomResourceDefinitionSpec', only({ isOnCreate: true }, forbids('preserveUnknownFields'))],
  ['CustomResourceConversion', when('strategy', 'Webhook', needs('webhook'))],
];
