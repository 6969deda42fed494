import facts from '../../../schemas/argocd-generators.json';

const PARAMETERS = new Map(Object.entries<Readonly<Record<string, string>>>(facts));

/** The parameters that a generator gives in any version, each with its meaning. A final `*` is any key. */
export function parametersOfGenerator(kind: string): ReadonlyMap<string, string> | undefined {
  const parameters = PARAMETERS.get(kind);
  return parameters && new Map(Object.entries(parameters));
}
