import type { Resource } from '../../deployment/model';
import { at, entriesAt, isAbsent, textAt, textOr } from '../../document/access';
import type { Mapping } from '../../document/value';

/** Whether the API server refuses a manifest for one of the usual mistakes, so that fixing it updates nothing. */
export function wasNeverLive({ type, value }: Resource): boolean {
  if (type.startsWith('apps/')) return missesItsPods(value);
  switch (type) {
    case 'batch/Job':
      return textOr('Always', value, 'spec', 'template', 'spec', 'restartPolicy') === 'Always';
    case 'PersistentVolumeClaim':
      return isAbsent(value, 'spec', 'accessModes') || isAbsent(value, 'spec', 'resources', 'requests', 'storage');
    case 'storage.k8s.io/StorageClass':
      return isAbsent(value, 'provisioner') || hasUnquotedParameter(value);
    default:
      return false;
  }
}

function missesItsPods(workload: Mapping): boolean {
  const labels = at(workload, 'spec', 'template', 'metadata', 'labels');
  return (
    ['matchLabels', 'matchExpressions'].every((terms) => isAbsent(workload, 'spec', 'selector', terms)) ||
    entriesAt(workload, 'spec', 'selector', 'matchLabels').some(({ key, value }) => {
      const [wanted, given] = [textAt(value), textAt(labels, key)];
      return isAbsent(labels, key) || (wanted !== undefined && given !== undefined && wanted !== given);
    })
  );
}

function hasUnquotedParameter(storageClass: Mapping): boolean {
  return entriesAt(storageClass, 'parameters').some(
    ({ value }) => value.kind === 'scalar' && value.value !== null && typeof value.value !== 'string',
  );
}
