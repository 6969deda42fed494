import type { AppTree } from '../../deployment/model';
import { textOr } from '../../document/access';
import { filesOf } from '../../workspace/inventory';
import { query } from '../../workspace/snapshot';

export const BUILD_OPTIONS = 'kustomize.buildOptions';

const PLUGIN = /kind: *ConfigManagementPlugin|argocd-cmp-server|^ *cmp:/m;

/** Whether something that we do not evaluate may supply an option, or build in Argo CD's place. */
const mayBeSuppliedElsewhere = query((snapshot, option) =>
  filesOf(snapshot).some((file) => {
    const text = (snapshot.text(file) ?? '').replace(/^[ \t]*#.*/gm, '');
    return (/buildOptions/i.test(text) && text.includes(option)) || PLUGIN.test(text);
  }),
);

/** Whether Argo CD is certain to run kustomize without an option. */
export function lacksBuildOption({ argoSettings: { cm, found }, model }: AppTree, option: string): boolean {
  const isLacking = found && textOr('', cm, BUILD_OPTIONS)?.includes(option) === false;
  return isLacking && !model.snapshot.ask(mayBeSuppliedElsewhere, option);
}
