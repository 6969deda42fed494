import { argoDocs } from '../../../catalog/argocd-annotations';
import { isDnsName } from '../../../deployment/kinds';
import { at, isBlank, textAt } from '../../../document/access';
import { nameOrigin } from '../../../semantic/argocd/identities';
import { sourcesInUse } from '../../../semantic/argocd/source-blocks';
import { isCertain } from '../../../semantic/certainty';
import type { Rule } from '../../rule';
import { applicationSet } from '../support/examples/apps';

const MAX_RELEASE_NAME = 53;
const RULES = 'lower-case letters, digits, - and ., with a letter or digit at each end';

export const invalidAppName: Rule = {
  id: 'argocd/invalid-app-name',
  severity: 'error',
  docs: {
    summary: 'The name of an Application is refused by Kubernetes, or its release name by Helm.',
    why: `An Application's name is a DNS name, which a folder such as \`My_App\` in a git generator is not: use the normalised parameter or the
\`normalize\` function. Helm's release name, which is the Application's name unless \`helm.releaseName\` is set, has the same form and at most 53 characters.`,
    bad: applicationSet({ name: '"{{ .site }}_Live"' }),
    good: applicationSet({ name: '"{{ .site }}-live"' }),
    references: [
      argoDocs('user-guide/helm/#helm-release-name'),
      argoDocs('operator-manual/applicationset/GoTemplate/'),
    ],
  },

  *checkApp(app) {
    const { name, resource } = app;
    // What a chart makes of guessed values says nothing of the real name.
    if (!isCertain(resource, 'values')) return;
    if (name && !isDnsName(name)) {
      if (!/[<$%{]|^[A-Z_]+$/.test(name) && (resource.owner ?? resource.generatedBy))
        yield {
          at: nameOrigin(resource),
          message: `Kubernetes refuses an Application named "${name}". A name is ${RULES}.`,
        };
      return;
    }
    for (const { value, tool } of sourcesInUse(app)) {
      const isOwn = !isBlank(value, 'helm', 'releaseName');
      const release = isOwn ? textAt(value, 'helm', 'releaseName') : name;
      if (
        tool !== 'helm' ||
        !release ||
        (release.length <= MAX_RELEASE_NAME && (isDnsName(release) || release.includes('$')))
      )
        continue;
      yield {
        at: at(value, 'helm', 'releaseName')?.origin ?? nameOrigin(resource),
        message: `Helm refuses the release name "${release}", so rendering fails. It takes at most ${MAX_RELEASE_NAME} characters: ${RULES}.${isOwn ? '' : ' Set helm.releaseName.'}`,
      };
    }
  },
};
