import { formatResolved } from '../../catalog/floating';
import type { Versions } from '../../catalog/versions';
import type { Resource } from '../../deployment/model';
import { contentIdOf } from '../../document/content-id';
import type { Rule, RuleContext } from '../../rules/rule';
import { memoize } from '../../util/memoize';

// Most rules see from a manifest alone that they have nothing to say. So each is first tried on a copy of the resource
// that has no route to its surroundings. If it gets through that without a finding, it does so for any equal manifest.

const NEEDS_SURROUNDINGS = new Error('The rule reads more than the manifest.');

/** What a resource may lack. An isolated one tells whether it does, and nothing more. */
const OPTIONAL = ['owner', 'source', 'generatedBy', 'chart', 'reads', 'inFull'] as const;
const SURROUNDINGS = [
  ...OPTIONAL,
  'unit',
  'app',
  'generated',
  'generatedIncomplete',
  'generatorFiles',
  'generatorUses',
  'reread',
] as const;

type Own = Omit<Resource, (typeof SURROUNDINGS)[number]>;

class IsolatedResource {
  constructor(readonly placed: Resource) {
    const { value, file, maybe, textLength, template, apiVersion, group, kind, type, name } = placed;
    const { namespace, origin, tool, isPartial } = placed;
    const own: Own = {
      value,
      file,
      maybe,
      textLength,
      template,
      apiVersion,
      group,
      kind,
      type,
      name,
      namespace,
      origin,
      tool,
      isPartial,
    };
    Object.assign(this, own);
  }
}

for (const key of SURROUNDINGS)
  Object.defineProperty(IsolatedResource.prototype, key, {
    get(this: IsolatedResource): undefined {
      if (this.placed[key] !== undefined) throw NEEDS_SURROUNDINGS;
    },
  });

function isolatedContext(context: RuleContext): RuleContext {
  return {
    catalog: context.catalog,
    versions: context.versions,
    get snapshot(): never {
      throw NEEDS_SURROUNDINGS;
    },
    get base(): undefined {
      if (context.base) throw NEEDS_SURROUNDINGS;
      return undefined;
    },
  };
}

const versionsKey = memoize(({ sources }: Versions) =>
  sources.map((source) => `${source.component} ${formatResolved(source)}`).join(),
);

/** All that an isolated check can see, besides the manifest's content. */
function keyOf(resource: Resource, rules: readonly Rule[], { snapshot, catalog, versions, base }: RuleContext): string {
  const { file, maybe, template, namespace, tool, isPartial } = resource;
  const present = OPTIONAL.reduce((bits, key) => 2 * bits + (resource[key] ? 1 : 0), 0);
  const context = `${snapshot.cache.idOf(catalog)} ${snapshot.cache.idOf(rules)} ${versionsKey(versions)} ${!base}`;
  return `${context} ${present} ${maybe} ${isPartial} ${tool} ${!template} ${namespace?.length} ${namespace} ${file}`;
}

/** Those of the rules that may find something in a resource. */
export function rulesToRun(resource: Resource, rules: readonly Rule[], context: RuleContext): readonly Rule[] {
  return context.snapshot.cache.of(contentIdOf(resource.value), keyOf(resource, rules, context), () => {
    const isolated = [new IsolatedResource(resource) as unknown as Resource, isolatedContext(context)] as const;
    return rules.filter((rule) => {
      try {
        const check = rule.checkManifest ?? rule.checkResource;
        const [first] = check?.(...isolated) ?? [];
        return first !== undefined;
      } catch {
        // A rule that crashed does so again in the real run, which reports it.
        return true;
      }
    });
  });
}
