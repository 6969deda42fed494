import { formatResolved } from '../../catalog/floating';
import type { Versions } from '../../catalog/versions';
import { isApp, type RenderUnit, type Resource } from '../../deployment/model';
import { contentIdOf } from '../../document/content-id';
import type { RuleContext } from '../../rules/rule';
import { memoize } from '../../util/memoize';
import { appKey, isolatedApp, isolatedContext, isolatedResource, resourceKey } from './isolated';
import type { Check, RuleSet } from './rule-set';

const versionsKey = memoize(({ sources }: Versions) =>
  sources.map((source) => `${source.component} ${formatResolved(source)}`).join(),
);

/**
 * Most rules see from a manifest alone that they have nothing to say. So each is first tried on a copy of the resource
 * or app that has no route to its surroundings. If it gets through that without a finding, it does so for any equal one.
 */
export class Isolation {
  /** All that an isolated check can see of its context. */
  private readonly contextKey: string;

  constructor(
    private readonly rules: RuleSet,
    private readonly context: RuleContext,
  ) {
    const { snapshot, catalog, versions, base } = context;
    this.contextKey = `${snapshot.cache.idOf(catalog)} ${snapshot.cache.idOf(rules)} ${versionsKey(versions)} ${!base}`;
  }

  /** The checks that may find something in a resource. */
  forResource(resource: Resource): readonly Check<Resource>[] {
    return this.once(resource, `resource ${resourceKey(resource)}`, () =>
      this.tried(this.rules.forResource(resource), isolatedResource(resource)),
    );
  }

  /** Those that may find something in a unit as a whole. */
  forUnit(unit: RenderUnit): readonly Check<RenderUnit>[] {
    const { forUnits } = this.rules;
    if (!isApp(unit)) return forUnits;
    return this.once(unit.resource, `app ${appKey(unit)}`, () => this.tried(forUnits, isolatedApp(unit)));
  }

  private once<T>({ value }: Resource, key: string, compute: () => T): T {
    return this.context.snapshot.cache.of(contentIdOf(value), `${this.contextKey} ${key}`, compute);
  }

  private tried<Subject>(checks: readonly Check<Subject>[], copy: Subject): Check<Subject>[] {
    const context = isolatedContext(this.context);
    return checks.filter((check) => {
      try {
        return check.run(copy, context).some(([first]) => first !== undefined);
      } catch {
        // A rule that crashed does so again in the real run, which reports it.
        return true;
      }
    });
  }
}
