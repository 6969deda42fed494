import { parsedText, type TemplateText } from '../../../semantic/argocd/set-templates';
import { nodesIn, TemplateSyntaxError } from '../../../template/ast';
import { isSetFunction, type Tag, tagsIn } from './set-templates';

const GO_WORDS = new Set(['end', 'else', 'break', 'continue', 'nil', 'true', 'false']);

/** Whether a tag is a bare parameter name, as the older dialect writes one. */
export function isBareName(name: string): boolean {
  return /^[A-Za-z_][\w./-]*(?:\[\d+\])?$/.test(name) && !GO_WORDS.has(name);
}

/** The tags of the older dialect in a Go template, leaving out those that its strings and comments pass on. */
export function oldTagsInGo(text: TemplateText): Tag[] {
  // `values` is a function too, but one that takes an argument.
  const tags = tagsIn(text).filter(
    ({ name }) => isBareName(name) && (/^values\./.test(name) || !isSetFunction(name.replace(/\..*/, ''))),
  );
  const template = tags.length > 0 ? parsedText(text) : undefined;
  if (!template) return [];
  if (template instanceof TemplateSyntaxError)
    return tags.filter(({ start, end }) => start <= template.start && template.start < end);
  const actions = new Set([...nodesIn(template.body)].flatMap(({ type, start }) => (type === 'action' ? start : [])));
  return tags.filter(({ start }) => actions.has(start));
}
