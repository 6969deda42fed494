import type { Resource } from '../../deployment/model';
import { lineEndOf } from '../../document/lines';
import type { Truth } from '../../document/value';
import { type ConsumedRead, consumedReadsOf, HELM_OBJECTS } from '../../semantic/eso/helm-actions';
import { functionOf, type KeyRead } from '../../semantic/eso/key-reads';
import { fetchedKeysOf } from '../../semantic/eso/keys';
import { EXTERNAL_SECRET_TYPES, STORE_TYPES } from '../../semantic/eso/kinds';
import { quotingAt } from '../../semantic/eso/quoting';
import { TEMPLATE_HOLDERS } from '../../semantic/eso/templates';
import { type Action, operandsIn } from '../../template/ast';
import { groupBy } from '../../util/group-by';
import { type Fix, rewrite, unsafeFix } from '../fix';
import type { Rule } from '../rule';
import { databaseUrlWith } from './support/examples';

export const templateConsumedByHelm: Rule = {
  id: 'eso/template-consumed-by-helm',
  severity: 'error',
  types: [...TEMPLATE_HOLDERS, ...STORE_TYPES],
  docs: {
    summary: 'In a chart, braces that are meant for the operator are not escaped, so Helm evaluates them first.',
    why: `Helm has no \`.password\`. It prints nothing in its place, with no error, and the Secret gets an empty value; a function such as
\`b64dec\`, or a field of a field, makes the whole chart fail instead. The same holds for \`rewrite\` transforms, the webhook provider and a ConfigMap that \`templateFrom\` names.
Under \`range\` or \`with\`, where the dot is one of the values, only a fetched key that no value has is reported.`,
    fix: 'Wraps the action in a string that Helm prints as it is. That changes what the Secret holds. An action that also uses values or variables of Helm is left to you.',
    bad: {
      'shop/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 0.1.0\n',
      'shop/templates/db.yaml': databaseUrlWith('{{ .password }}'),
    },
    good: { 'shop/templates/db.yaml': databaseUrlWith('{{ `{{ .password }}` }}') },
    references: ['https://external-secrets.io/latest/guides/templating/'],
  },

  *checkResource(resource) {
    for (const [node, reads] of groupBy(consumedReadsOf(resource), ({ node }) => node)) {
      const [read] = reads;
      if (!read) continue;
      const isMeant = isOperatorsInput(read.user, reads);
      const { file, fields } = read;
      const { start, end } = node.type === 'action' ? node : read;
      const consequence =
        fields.length > 1 && !read.viaIndex
          ? 'the chart fails to render ("nil pointer evaluating")'
          : 'the operator never sees it and the value is left empty';
      yield {
        at: { file, start, end },
        message: `Helm evaluates this first and has no ${fields.join('.')}, so ${consequence}. Escape the braces, as in {{ \`{{ .key }}\` }}.`,
        fixes: node.type === 'action' && isMeant !== false ? escape(node, read) : [],
      };
    }
  },
};

/** A field that the operator does not have either is more likely a value that lacks its `.Values`. */
function isOperatorsInput(resource: Resource, reads: readonly KeyRead[]): Truth {
  if (!EXTERNAL_SECRET_TYPES.includes(resource.type)) return undefined;
  const { known, isOpen } = fetchedKeysOf(resource);
  return reads.every(({ fields }) => known.has(fields.join('.'))) || (isOpen ? undefined : false);
}

function escape({ start, end, pipeline }: Action, { file, template }: ConsumedRead): Fix[] {
  const { text } = template.source;
  const action = text.slice(start, end);
  const quoting = quotingAt(template, start);
  // `quote` and `indent` may be there for the YAML around the action, and not for the Secret.
  const isAlsoForHelm = [...operandsIn(pipeline)].some(
    (operand) =>
      operand.term.type === 'variable' ||
      HELM_OBJECTS.has(operand.fields[0] ?? '') ||
      /^(?:include|tpl|required|s?quote|n?indent|toYaml)$/.test(functionOf(operand) ?? ''),
  );
  const clashes = { block: /`/, single: /[`'\n]/, double: /[`"\\\n]/, plain: /[`\n]|: | #/, bare: /[`'\n]/ };
  if (!quoting || isAlsoForHelm || pipeline.variables.length > 0 || clashes[quoting].test(action)) return [];
  // A value that starts with a brace must be quoted, which is evident only if the action is all of it.
  if (quoting === 'bare' && !/^\s*(?:\s#.*)?$/.test(text.slice(end, lineEndOf(text, end)))) return [];
  const escaped = `{{ \`${action}\` }}`;
  return [
    unsafeFix(
      'Escape the braces for Helm, so that the operator fills the value in',
      rewrite({ file, start, end }, quoting === 'bare' ? `'${escaped}'` : escaped),
    ),
  ];
}
