import { PARAMETERS_REFERENCE } from '../../catalog/longhorn-parameters';
import { at, textAt } from '../../document/access';
import { PROVISIONER, STORAGE_CLASS } from '../../semantic/longhorn/classes';
import { byName } from '../../semantic/lookup';
import { didYouMean } from '../../util/spelling';
import { application, storageClass } from '../examples';
import { judgementFix, set } from '../fix';
import type { Rule } from '../rule';

const CLASS = storageClass('numberOfReplicas: "2"');

export const unknownProvisioner: Rule = {
  id: 'longhorn/unknown-provisioner',
  severity: 'warning',
  types: [STORAGE_CLASS, 'PersistentVolume'],
  docs: {
    summary: `A StorageClass or PersistentVolume names Longhorn's driver otherwise than \`${PROVISIONER}\`.`,
    why: `Nothing serves any other name, such as the former \`rancher.io/longhorn\`, so claims stay Pending with "waiting for a volume to be created", and a
volume is never attached. A name for which the repository declares a CSIDriver is left alone.`,
    fix: 'Names the driver. The field cannot be changed, so an object that is live must be recreated.',
    bad: {
      'apps/storage.yaml': application('storage'),
      'storage/class.yaml': CLASS.replace(PROVISIONER, 'rancher.io/longhorn'),
    },
    good: { 'storage/class.yaml': CLASS },
    references: [PARAMETERS_REFERENCE],
  },

  *checkResource(resource) {
    const isClass = resource.type === STORAGE_CLASS;
    const path = isClass ? ['provisioner'] : ['spec', 'csi', 'driver'];
    const value = at(resource.value, ...path);
    const name = textAt(value);
    if (!value || !name || name === PROVISIONER || !(/longhorn/i.test(name) || didYouMean(name, [PROVISIONER]))) return;
    if (byName(resource.unit.tree.model, 'storage.k8s.io/CSIDriver').has(name)) return;
    yield {
      at: value.origin,
      message: `Longhorn's provisioner is ${PROVISIONER} and nothing serves ${name}, so ${isClass ? 'claims of this class stay Pending' : 'this volume is never attached'}.`,
      fixes: [judgementFix(`Change to ${PROVISIONER}`, set(resource, path, PROVISIONER))],
    };
  },
};
