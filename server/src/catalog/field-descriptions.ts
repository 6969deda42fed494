/** How the tables of Argo CD and External Secrets describe a field: by its text alone, or with more. */
export type StoredDescription =
  string | { readonly text: string; readonly page?: string; readonly values?: Readonly<Record<string, string>> };

export interface FieldDescription {
  /** Markdown. */
  readonly text: string;
  /** What each of its choices means. */
  readonly values: ReadonlyMap<string, string>;
  /** In the project's documentation. */
  readonly page: string;
}

export function descriptionOf(stored: StoredDescription, sectionPage: string): FieldDescription {
  const { text, page = sectionPage, values = {} } = typeof stored === 'string' ? { text: stored } : stored;
  return { text, page, values: new Map(Object.entries(values)) };
}
