/** Counts each look at the repository, and from a resource or app to its surroundings, to tell whether a result depends on them. */
export const looksAround = { count: 0 };

export function lookingAround<T>(surroundings: T): T {
  if (surroundings !== undefined) looksAround.count++;
  return surroundings;
}
