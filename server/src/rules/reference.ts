import { COMPONENTS, describeRange } from '../catalog/version';
import type { Example, Rule } from './rule';

/** A rule's page, in Markdown: for docs/, `synclint explain` and the editor. */
export function ruleReference({ id, severity, inVersions = {}, needsBase, docs }: Rule): string {
  const ranges = COMPONENTS.flatMap((component) =>
    inVersions[component] ? describeRange(component, inVersions[component]) : [],
  );
  const facts = [
    `Severity: at most ${severity}.`,
    ranges.length > 0 && `Holds for ${ranges.join(' and ')}.`,
    needsBase && 'Needs a Git revision to compare with.',
  ];
  const sections = [
    `# ${id}`,
    docs.summary,
    facts.filter(Boolean).join(' '),
    `## Why\n\n${docs.why}`,
    docs.symptoms && `## Errors that it foresees\n\n\`\`\`text\n${docs.symptoms.join('\n')}\n\`\`\``,
    docs.fix && `## Fix\n\n${docs.fix}`,
    docs.base && `## Before the change\n\n${listing(docs.base)}`,
    `## Reported\n\n${listing(docs.bad)}`,
    `## Fixed\n\n${listing(docs.good)}`,
    docs.references?.length && `## References\n\n${docs.references.map((url) => `- <${url}>`).join('\n')}`,
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

function listing(example: Example): string {
  return Object.entries(example)
    .map(([path, text]) => `\`${path}\`\n\n\`\`\`yaml\n${text.trimEnd()}\n\`\`\``)
    .join('\n\n');
}

const FAMILIES: Readonly<Record<string, string>> = {
  argocd: 'Argo CD',
  eso: 'External Secrets',
  longhorn: 'Longhorn',
  helm: 'Helm',
  kustomize: 'Kustomize',
  kubernetes: 'Kubernetes',
  schema: 'Schemas',
  yaml: 'Files',
};

/** The page that lists the rules, in Markdown. */
export function ruleIndex(rules: readonly Rule[]): string {
  const tables = Object.entries(FAMILIES).map(([folder, title]) => {
    const rows = rules
      .filter(({ id }) => id.startsWith(`${folder}/`))
      .map(({ id, severity, docs }) =>
        [`[${id}](rules/${id}.md)`, severity, docs.fix ? 'yes' : '', docs.summary.replaceAll('|', '\\|')].join(' | '),
      );
    return [
      `## ${title}\n`,
      ...['Rule | At most | Fix | Finds', '--- | --- | --- | ---', ...rows].map((row) => `| ${row} |`),
    ].join('\n');
  });
  const introduction = [
    'An **error** will be refused or cannot work. A **warning** is accepted and silently does harm, or nothing.',
    '**Info** is advice on a manifest that works, and a **hint** is faded text.',
    'To change a level or silence a finding, see [Configuration](configuration.md).',
    '`npm run docs` writes these pages from the text beside each rule.',
  ];
  return `${['# Rules', introduction.join('\n'), ...tables].join('\n\n')}\n`;
}
