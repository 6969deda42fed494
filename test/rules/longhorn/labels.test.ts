import { testRule } from '../../support/rule-harness';
import { installed, on, setting, writes } from './support';

const selecting = (value: string) => on('1.11', setting('system-managed-components-node-selector', value));
const tolerating = (value: string) => on('1.11', setting('taint-toleration', value));

testRule('longhorn/invalid-setting', {
  hits: [
    {
      name: 'a selector with quotes inside',
      files: selecting(`«'storage:"true"'»`),
      severity: 'warning',
      message: 'label value',
      fixes: writes('storage:true'),
    },
    {
      name: 'a selector with = and a comma',
      files: selecting('«storage=ssd,zone:a»'),
      message: 'label key',
      fixes: writes('storage:ssd;zone:a'),
    },
    { name: 'a selector with a line break', files: selecting('«"storage:ssd\\n"»'), fixes: writes('storage:ssd') },
    { name: 'a selector with two values', files: selecting('«zone:a,b»'), fixes: [] },
    { name: 'a toleration for a wildcard', files: tolerating('«"*:NoSchedule"»'), message: 'label key', fixes: [] },
    { name: 'a toleration with a value and no key', files: tolerating('«"=a:NoSchedule"»') },
    {
      name: 'a toleration with quotes inside',
      files: tolerating('«storage="true":NoSchedule»'),
      fixes: writes('storage=true:NoSchedule'),
    },
    { name: "a chart's value", files: installed('defaultSettings:\n  taintToleration: «a=b/c:NoSchedule»', undefined) },
  ],
  misses: [
    {
      name: 'a selector with a prefix, spaces and an empty value',
      files: selecting('"node-role.kubernetes.io/worker: ; zone : a_1"'),
    },
    { name: 'a toleration for everything', files: tolerating('":"') },
    {
      name: 'a toleration with an empty value',
      files: tolerating('a=:NoSchedule; node-role.kubernetes.io/control-plane:NoSchedule'),
    },
    {
      name: 'a line break that an older chart drops by printing it bare',
      files: installed('defaultSettings:\n  systemManagedComponentsNodeSelector: "storage:ssd\\n"', '1.9.2'),
    },
  ],
});
