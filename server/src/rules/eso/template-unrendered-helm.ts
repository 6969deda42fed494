import { HELM_OBJECTS } from '../../semantic/eso/helm-actions';
import { type Escape, leftoverEscapesOf } from '../../semantic/eso/helm-leftovers';
import { type OperatorTemplate, placeIn, sourceOf, TEMPLATE_HOLDERS, templatesOf } from '../../semantic/eso/templates';
import { type Fix, rewrite, unsafeFix } from '../fix';
import type { Rule } from '../rule';
import { secretFrom } from './support/examples';
import { readerOf } from './support/templates';

const writing = (text: string): string => secretFrom('db', { template: `data:\n  password: "${text}"` });

export const templateUnrenderedHelm: Rule = {
  id: 'eso/template-unrendered-helm',
  severity: 'error',
  types: TEMPLATE_HOLDERS,
  docs: {
    summary: 'Something that was written for Helm reaches the operator: an escape around its braces, or `.Values`.',
    why: `It happens when a manifest moves out of a chart, or into values that the chart does not pass through \`tpl\`. The operator removes
the escape, and the Secret then holds the text \`{{ .password }}\` and no password. \`.Values\` and \`.Release\` make the template fail.
An escape that reads no fetched key is left alone, since a Secret may hold another program's template.`,
    fix: 'Removes the escape, which changes what the Secret holds.',
    bad: { 'shop/db.yaml': writing('{{ `{{ .password }}` }}') },
    good: { 'shop/db.yaml': writing('{{ .password }}') },
    references: ['https://external-secrets.io/latest/guides/templating/'],
  },

  *checkResource(resource) {
    // A loose file may be rendered by a tool that we do not know.
    const isMaybeRendered = resource.template === undefined && resource.tool === undefined;
    for (const template of templatesOf(resource)) {
      for (const escape of leftoverEscapesOf(template)) {
        yield {
          at: placeIn(template, escape.action),
          related: readerOf(template),
          severity: 'warning',
          message:
            'Helm does not remove this escape here, so the Secret gets the braces as text and not the value. Remove the escape.',
          fixes: unescape(template, escape),
        };
      }
      for (const read of template.reads?.keys ?? []) {
        const [object = '', ...fields] = read.fields;
        if (fields.length === 0 || !HELM_OBJECTS.has(object) || isMaybeRendered) continue;
        yield {
          at: placeIn(template, read),
          related: readerOf(template),
          message: `Helm does not evaluate this, and the operator has no .${object}, so the template fails. Write the value out, or have the chart render it.`,
        };
      }
    }
  },
};

function unescape(template: OperatorTemplate, { action, inner }: Escape): Fix[] {
  const at = template.holder.template === template.value.origin.file ? undefined : sourceOf(template, action);
  // Anything else would need to be quoted anew.
  const isVerbatim =
    template.text.slice(action.start, action.end).includes(inner) &&
    !/^\{\{-|-\}\}$/.test(template.text.slice(action.start, action.end));
  return at && isVerbatim
    ? [unsafeFix('Remove the escape, so that the Secret gets the value', rewrite(at, inner))]
    : [];
}
