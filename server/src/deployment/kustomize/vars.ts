import { at, entryAt, itemsAt, textAt } from '../../document/access';
import type { Value } from '../../document/value';
import { didYouMean } from '../../util/spelling';
import { suggesting } from '../failure';
import type { Accumulator } from './accumulator';
import { followField, isMissing } from './field-paths';
import { namesOf, withFinalCheck } from './item';

/** Vars are not filled in, but each needs its object, and at the end of the build its field. */
export function declareVars(build: Accumulator, vars: Value | undefined): void {
  for (const one of itemsAt(vars)) {
    addVar(build, at(one, 'name'));
    const [kind, name] = [textAt(one, 'objref', 'kind'), textAt(one, 'objref', 'name')];
    if (!kind || !name || !build.isClosed) continue;
    const ofKind = build.items.filter(({ value }) => textAt(value, 'kind') === kind);
    const [object, other] = ofKind.filter((item) => namesOf(item).includes(name));
    if (!object)
      build.fail({
        at: at(one, 'objref', 'name')?.origin ?? one.origin,
        problem: `there is no ${kind} ${name} for this var`,
        error: 'cannot be mapped to a field in the set of known resources',
        ...suggesting(
          didYouMean(
            name,
            ofKind.flatMap(namesOf).flatMap((known) => known ?? []),
          ),
        ),
      });
    const field = at(one, 'fieldref', 'fieldPath');
    const path = textAt(field) ?? '';
    // Indexes and brackets are not written as in a replacement.
    if (!object || other || !field || !/^[a-z]\w*(?:\.[a-z][\w-]*)*$/i.test(path)) continue;
    const failure = {
      at: field.origin,
      problem: `${kind} ${name} has no ${path} for this var`,
      error: 'not found in corresponding resource',
    };
    const checked = withFinalCheck(
      object,
      failure,
      (value) => isMissing(followField(value, path)) && !entryAt(value, ...path.split('.')),
    );
    build.change((item) => (item === object ? checked : item));
  }
}

/** All the kustomizations of a build share the names of their vars. */
export function addVar(build: Accumulator, name: Value | undefined): void {
  const text = textAt(name);
  if (!name || text === undefined) return;
  const first = build.vars.get(text);
  if (!first) return void build.vars.set(text, name);
  if (build.notes.incomplete.some(({ fails }) => fails)) return;
  build.fail({
    at: name.origin,
    problem: `it has the var ${text} twice`,
    error: `var '${text}' already encountered`,
    advice: first === name ? 'Its kustomization is included twice.' : 'Rename or remove one.',
    related: first === name ? [] : [{ at: first.origin, message: 'The other one' }],
  });
}
