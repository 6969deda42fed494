import { rawTextAt } from '../../../document/access';
import type { Setting } from '../../../semantic/argocd/settings';
import { firstOfEach, groupBy } from '../../../util/group-by';

export interface Permission {
  readonly subject: string;
  readonly resource: string;
  readonly action: string;
  readonly setting: Setting;
}

/** What the lines of argocd-rbac-cm allow. */
export class Policy {
  /** The first line for each subject, resource and action, whichever objects the others are for. */
  readonly permissions: readonly Permission[];
  private readonly bySubject: ReadonlyMap<string, readonly Permission[]>;
  private readonly memberships: ReadonlyMap<string | undefined, readonly string[][]>;

  constructor(
    settings: readonly Setting[],
    private readonly defaultRole: string,
  ) {
    const lines = settings.flatMap((setting) =>
      (rawTextAt(setting.value) ?? '')
        .split('\n')
        .map((line) => ({ setting, fields: line.split(',').map((field) => field.trim()) })),
    );
    const allowed = lines
      .filter(({ fields }) => fields[0] === 'p' && fields[5] === 'allow')
      .map(({ setting, fields: [, subject = '', resource = '', action = ''] }) => ({
        subject,
        resource,
        action,
        setting,
      }));
    this.permissions = firstOfEach(allowed, ({ subject, resource, action }) => `${subject},${resource},${action}`);
    this.bySubject = groupBy(this.permissions, ({ subject }) => subject);
    const memberships = lines.map(({ fields }) => fields).filter(([type]) => type === 'g');
    this.memberships = groupBy(memberships, ([, member]) => member);
  }

  /** The subject, the roles that it inherits, and the role that everyone has. */
  rolesOf(subject: string): string[] {
    const roles = new Set([subject, this.defaultRole]);
    for (const role of roles) for (const [, , inherited = ''] of this.memberships.get(role) ?? []) roles.add(inherited);
    return [...roles];
  }

  permissionsOf(subject: string): Permission[] {
    return this.rolesOf(subject).flatMap((role) => this.bySubject.get(role) ?? []);
  }
}
