import { withoutCommentLines } from '../../document/lines';
import type { Truth } from '../../document/value';
import { configOf, isListed } from '../../workspace/config';
import { filesOf, traitsOf } from '../../workspace/inventory';
import { query, sameJson, type Snapshot } from '../../workspace/snapshot';
import { isVendored } from '../discovery';

const SETTING =
  /(?:applicationsetcontroller\.enable\.new\.git\.file\.globbing|ARGOCD_APPLICATIONSET_CONTROLLER_ENABLE_NEW_GIT_FILE_GLOBBING|(--enable-new-git-file-globbing))["']?(?:(?:[\s,]+["']?value["']?)? *[:=] *["']?(\w*))?/g;
/** Argo CD's own manifests pass the ConfigMap's key on to the variable. */
const PASSED_ON = /key["']?: *["']?applicationsetcontroller\.|GIT_FILE_GLOBBING["']?[\s,]+["']?valueFrom/g;

function settingsIn(text: string): Truth[] {
  const code = withoutCommentLines(text).replaceAll('\\', '').replace(PASSED_ON, '');
  return [...code.matchAll(SETTING)].map(([, flag, value = flag ? 'true' : '']) =>
    /^(?:true|false)$/i.test(value) ? value.toLowerCase() === 'true' : undefined,
  );
}

// It is read from text, since the apps that deploy Argo CD may themselves come from a git generator.
const settings = query((snapshot) => {
  const { exclude } = configOf(snapshot);
  const found = filesOf(snapshot)
    .filter((file) => traitsOf(snapshot, file).mentionsFileGlobbing && !isListed(file, exclude))
    // A pulled chart only restates the default.
    .flatMap((file) =>
      settingsIn(snapshot.text(file) ?? '').filter((is) => is === true || !isVendored(snapshot, file)),
    );
  return [...new Set(found)];
}, sameJson);

/** Whether the ApplicationSet controller has its new file globbing on; `undefined` if places disagree or cannot be read. */
export function hasNewFileGlobbing(snapshot: Snapshot): Truth {
  const found = snapshot.ask(settings, '');
  return found.length === 0 ? false : found.length === 1 ? found[0] : undefined;
}
