import { argoDocs } from '../../../catalog/argocd-annotations';
import { APPLICATION_SET } from '../../../deployment/kinds';
import type { RenderUnit } from '../../../deployment/model';
import { at, flagAt, isAbsent, keyOriginAt, spellingAt, textAt, textOr, walk } from '../../../document/access';
import { type Setting, settingsOf } from '../../../semantic/argocd/settings';
import { listed } from '../../../semantic/wording';
import { set, unsafeFix } from '../../fix';
import type { Problem, Rule } from '../../rule';
import { argoSetting } from '../support/examples/settings';
import { type Permission, Policy } from '../support/rbac';

const TRACKING_METHOD = 'application.resourceTrackingMethod';
const NO_INHERITANCE = 'server.rbac.disableApplicationFineGrainedRBACInheritance';
const VIEWER = 'policy.csv: |\n  p, role:viewer, applications, get, */*, allow';

export const changedDefault: Rule = {
  id: 'argocd/changed-default',
  severity: 'warning',
  inVersions: { argocd: { since: '3.0' } },
  types: [APPLICATION_SET],
  docs: {
    summary: 'Configuration that meant one thing before Argo CD 3.0 means another from then on.',
    why: `From 3.0, seeing an app no longer includes its logs; \`update\` and \`delete\` on an app no longer cover its resources; resources are
tracked by annotation, so a custom tracking label is no longer set; and nested selectors always apply. The first three may be what you
want, so they are only noted. Raise \`versions.argocd\` in \`.synclint.yaml\` to see them before an upgrade.`,
    fix: 'For a custom tracking label, sets the tracking method `annotation+label`, which goes on setting it.',
    bad: argoSetting('rbac', VIEWER),
    good: argoSetting('rbac', `${VIEWER}\n  p, role:viewer, logs, get, */*, allow`),
    references: [argoDocs('operator-manual/upgrading/2.14-3.0/')],
  },

  *checkUnit(unit) {
    const settings = settingsOf(unit);
    if (settings.length === 0) return;
    yield* narrowedRoles(settings, unit);
    yield* unusedTrackingLabel(settings);
  },

  *checkManifest({ value }) {
    const generators = at(value, 'spec', 'generators');
    if (!generators || flagAt(value, 'spec', 'applyNestedSelectors') !== false) return;
    // Only selectors within a matrix or merge that is itself nested were ignored.
    for (const { path } of walk(generators, ['spec', 'generators'])) {
      const isNested =
        path.length === 10 && path[4] === 'generators' && path[7] === 'generators' && path[9] === 'selector';
      if (isNested)
        yield {
          at: keyOriginAt(value, ...path),
          severity: isAbsent(value, 'spec', 'applyNestedSelectors') ? 'info' : 'warning',
          message:
            'From Argo CD 3.0 this nested selector applies even without applyNestedSelectors, and the apps that it leaves out are deleted. Remove it if it was never meant to apply.',
        };
    }
  },
};

function* narrowedRoles(settings: readonly Setting[], { tree }: RenderUnit): Iterable<Problem> {
  const texts = settings.filter(({ known }) => known?.key === 'policy.csv');
  const config = texts[0]?.config;
  const defaultRole = config && textOr('', config.subject.value, ...config.path, 'policy.default');
  if (defaultRole === undefined || texts.some(({ value }) => textAt(value) === undefined)) return;
  const policy = new Policy(texts, defaultRole);
  const onApps = policy.permissions.filter(({ resource }) => resource === 'applications');
  const lacks = ({ subject }: Permission, builtIn: readonly string[], isIt: (other: Permission) => boolean): boolean =>
    !policy.rolesOf(subject).some((role) => builtIn.includes(role)) && !policy.permissionsOf(subject).some(isIt);
  const blind = onApps
    .filter(({ action }) => action === 'get' || action === '*')
    .filter((one) =>
      lacks(one, ['role:admin', 'role:readonly'], ({ resource }) => resource === 'logs' || resource === '*'),
    );
  yield* note(blind, 'may see apps but not their logs. Add "logs, get" if that is not meant.');
  if (spellingAt(tree.argoSettings.cm, NO_INHERITANCE) !== undefined) return;
  const narrowed = onApps
    .filter(({ action }) => action === 'update' || action === 'delete')
    .filter((one) =>
      lacks(
        one,
        ['role:admin'],
        ({ action, resource }) =>
          /^(?:applications|\*)$/.test(resource) && (action === '*' || action.startsWith(`${one.action}/`)),
      ),
    );
  yield* note(
    narrowed,
    'may update or delete apps but not their resources. Add "update/*" or "delete/*" if that is not meant.',
  );
}

function* note(permissions: readonly Permission[], text: string): Iterable<Problem> {
  const [first] = permissions;
  const subjects = listed(permissions.map(({ subject }) => subject));
  if (first) yield { at: first.setting.keyOrigin, severity: 'info', message: `From Argo CD 3.0, ${subjects} ${text}` };
}

function* unusedTrackingLabel(settings: readonly Setting[]): Iterable<Problem> {
  for (const { key, keyOrigin, value, config } of settings) {
    const method = [...config.path, TRACKING_METHOD];
    if (key !== 'application.instanceLabelKey' || !textAt(value) || !isAbsent(config.subject.value, ...method))
      continue;
    yield {
      at: keyOrigin,
      severity: 'info',
      message: `From Argo CD 3.0 resources are tracked by annotation, so this label is no longer set on them. Set ${TRACKING_METHOD} to annotation+label if anything relies on it.`,
      fixes: [unsafeFix('Track by annotation and keep the label', set(config.subject, method, 'annotation+label'))],
    };
  }
}
