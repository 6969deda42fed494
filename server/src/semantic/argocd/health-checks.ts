import type { AppTree } from '../../deployment/model';
import { embeddedSetting } from '../../deployment/sync/ignore-rules';
import { anyOf, at, entriesAt, entryAt, isAbsent, isClosed, isPresent } from '../../document/access';
import type { Entry, Mapping, Truth, Value } from '../../document/value';
import { matchesGlob } from '../../util/glob';

export function healthKeyOf(type: string): string {
  return `resource.customizations.health.${type.replace('/', '_')}`;
}

/** Whether Argo CD's configuration has a health check of its own for a type. Not known to lack one unless it is in the repository. */
export function hasCustomHealthCheck({ argoSettings: { cm, found }, model }: AppTree, type: string): Truth {
  const isOperated = model.ofType('argoproj.io/ArgoCD').length > 0;
  const split = isPresent(cm, healthKeyOf(type)) || (at(cm, healthKeyOf(type)) ? undefined : false);
  return anyOf([split, isInOldForm(cm, type), found && !isOperated ? false : undefined]);
}

/** The old form holds all customizations in one text, whose keys may be globs. */
function isInOldForm(cm: Mapping, type: string): Truth {
  const all = embeddedSetting(at(cm, 'resource.customizations'));
  const checks = entriesAt(all).filter(({ key, value }) => matchesGlob(key, type) && at(value, 'health.lua'));
  return checks.length > 0 || (isClosed(all) ? false : undefined);
}

export interface HealthCheck {
  readonly type: string;
  readonly script: Entry;
  /** `useOpenLibs` is certain not to be set for it. */
  readonly lacksLibraries: boolean;
}

/** The checks in the data of argocd-cm, in either form. */
export function healthChecksIn(cm: Value): HealthCheck[] {
  const old = embeddedSetting(at(cm, 'resource.customizations'));
  const scripts = [
    ...entriesAt(cm).map((script) => ({
      type: /^resource\.customizations\.health\.(.+)/.exec(script.key)?.[1]?.replace('_', '/'),
      script,
    })),
    ...entriesAt(old).map(({ key, value }) => ({ type: key, script: entryAt(value, 'health.lua') })),
  ];
  return scripts.flatMap(({ type, script }) => {
    if (!type || !script) return [];
    const lacksLibraries =
      isAbsent(cm, healthKeyOf(type).replace('health', 'useOpenLibs')) && isAbsent(old, type, 'health.lua.useOpenLibs');
    return { type, script, lacksLibraries };
  });
}
