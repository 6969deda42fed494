/** How the tables describe a field: by its text alone, or with more. */
export type StoredDescription =
  string | { readonly text: string; readonly page?: string; readonly values?: Readonly<Record<string, string>> };

export interface FieldMeaning {
  /** Markdown. */
  readonly text: string;
  /** What each of its choices means. */
  readonly values: ReadonlyMap<string, string>;
  readonly link: string;
}

export function meaningFrom(
  stored: StoredDescription,
  sectionPage: string,
  linkTo: (page: string) => string,
): FieldMeaning {
  const { text, page = sectionPage, values = {} } = typeof stored === 'string' ? { text: stored } : stored;
  return { text, values: new Map(Object.entries(values)), link: linkTo(page) };
}
