import { createHash } from 'node:crypto';
import { rawTextAt } from '../../document/access';
import { withoutDoubts } from '../../document/doubts';
import { emitYaml } from '../../document/emit';
import { goJson } from '../../document/json';
import { isJson } from '../../document/json-syntax';
import { readEmbedded } from '../../document/read';
import { tracedFrom } from '../../document/traced-text';
import { isFullyKnown, isNull, list, mapping, scalar, unknown } from '../../document/value';
import {
  copyOf,
  dependingOn,
  type Functions,
  NIL,
  stringOf,
  TemplateFailure,
  type TemplateFunction,
  weigh,
} from '../data';
import { pure } from './define';

function toJson(options: Parameters<typeof goJson>[1]): TemplateFunction {
  return ([value = NIL], call) => {
    weigh(value, call);
    const origin = dependingOn([value]);
    if (isFullyKnown(value)) return scalar(goJson(value, options), origin);
    const certain = withoutDoubts(value);
    if (certain.kind === 'unknown' || (certain.kind === 'list' && certain.open)) return unknown(origin);
    return stringOf(tracedFrom(goJson(certain, { ...options, marksUnknown: true }), origin), origin);
  };
}

function parsing(kind: 'map' | 'list'): TemplateFunction {
  return ([text = NIL], call) => {
    if (text.kind === 'scalar') call.spend(String(text.value).length >> 2);
    const [document] = readEmbedded(text, call.cache, 'fromYaml');
    if (!document) return text.kind === 'unknown' ? unknown(text.origin) : kind === 'map' ? mapping() : list([]);
    if (document.value?.kind !== kind || document.maybe) return unknown(dependingOn([text]));
    weigh(document.value, call);
    return copyOf(withoutDoubts(document.value));
  };
}

export const JSON_FUNCTIONS: Functions = {
  toJson: toJson({}),
  toRawJson: toJson({ escapesHtml: false }),
  toPrettyJson: toJson({ indent: 2 }),
  fromJson: parsing('map'),
  mustFromJson(args, call) {
    const text = rawTextAt(args[0]);
    if (text !== undefined && !isJson(text)) throw new TemplateFailure('error calling mustFromJson');
    return parsing('map')(args, call);
  },
  sha256sum: pure((args) => createHash('sha256').update(args.string(0)).digest('hex')),
  b64enc: pure((args) => Buffer.from(args.string(0)).toString('base64')),
  b64dec: pure((args) => {
    const text = Buffer.from(args.string(0), 'base64').toString();
    return Buffer.from(text).toString('base64') === args.string(0) ? text : undefined;
  }),
};

/** Not in Sprig: Helm, Argo CD and External Secrets each add them. */
export const YAML_FUNCTIONS: Functions = {
  toYaml([value = NIL], call) {
    weigh(value, call);
    if (value.kind === 'unknown' || (call.isLenient && isNull(value))) return unknown(value.origin);
    return stringOf(emitYaml(value), dependingOn([value]));
  },
  fromYaml: parsing('map'),
  fromYamlArray: parsing('list'),
  fromJsonArray: parsing('list'),
};
