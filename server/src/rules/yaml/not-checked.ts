import { setting } from '../examples';
import type { Rule } from '../rule';

export const notChecked: Rule = {
  id: 'yaml/not-checked',
  severity: 'warning',
  docs: {
    summary: 'A file is unreadable or beyond one of the limits, so it is not checked.',
    why: `A repository is untrusted input, so the work on it is bounded: 32 MiB a file, 64 MiB an unpacked chart, 200 levels of nesting, a million
tokens and a million nodes through aliases in a document, two million steps and 16 MiB of output for a template, and for a kustomization
500 folders, 50,000 resources and no cycles. Other files are still checked.`,
    bad: { 'storage/salvage.yaml': setting('auto-salvage', `${'['.repeat(201)}${']'.repeat(201)}`) },
    good: { 'storage/salvage.yaml': setting('auto-salvage', '"true"') },
  },

  *checkUnit({ problems }) {
    for (const { at, message, cause } of problems)
      if (cause === 'limit') yield { at, message: `${message}. It is not checked.` };
  },
};
