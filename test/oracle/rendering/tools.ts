import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { HelmMajor } from '../../../server/src/catalog/helm';

export const RELEASE = { releaseName: 'shop', namespace: 'retail', kubeVersion: '1.33.0' };

/** Prints each document of a text as JSON, read by the YAML library that Helm and kubectl share. */
const READER_TEMPLATE = `{{- range regexSplit "(?m)^---(?:[ \\t].*)?\\r?$" .Values.text -1 }}
---
document: {{ fromYaml . | toJson | b64enc }}
{{- end }}
`;

/** The real `helm` and `kustomize`, found on PATH. Each method gives `undefined` where the tool refuses. */
export class RealTools {
  private readonly scratch = mkdtempSync(join(tmpdir(), 'synclint-oracle-'));

  /** The version of the `helm` on PATH. */
  get helm() {
    const [, exact, major] = /^v((\d+)\.\d+\.\d+)/.exec(this.run('helm', ['version', '--short']) ?? '') ?? [];
    if (major !== '3' && major !== '4') throw new Error('helm is neither Helm 3 nor Helm 4');
    return { major: Number(major) as HelmMajor, exact };
  }

  helmTemplate(chart: string, valueFiles: readonly string[] = [], release = {}, flags: readonly string[] = []) {
    const { releaseName, namespace } = { ...RELEASE, ...release };
    const output = this.run('helm', [
      ...['template', releaseName, chart, '--namespace', namespace],
      ...['--kube-version', RELEASE.kubeVersion, '--include-crds'],
      // A values schema can refer to a URL.
      '--skip-schema-validation',
      ...valueFiles.flatMap((file) => ['--values', file]),
      ...flags,
    ]);
    return output === undefined ? undefined : this.read(output);
  }

  kustomizeBuild(folder: string) {
    const output = this.run('kustomize', ['build', '--load-restrictor', 'LoadRestrictionsNone', folder]);
    return output === undefined ? undefined : this.read(output);
  }

  /** The documents of a text, as plain data. One that cannot be read is `{ Error }`. */
  read(text: string) {
    const folder = this.write('reader', {
      'chart/Chart.yaml': 'apiVersion: v2\nname: reader\nversion: 0.1.0\n',
      'chart/templates/documents.yaml': READER_TEMPLATE,
      text,
    });
    const output = this.run('helm', ['template', join(folder, 'chart'), '--set-file', `text=${join(folder, 'text')}`]);
    if (output === undefined) throw new Error('helm could not read the documents');
    return [...output.matchAll(/^document: (\S+)/gm)].map(([, json]) =>
      JSON.parse(Buffer.from(json, 'base64').toString()),
    );
  }

  /** Replaces a scratch folder with these files. */
  write(name: string, files: Record<string, string>) {
    const folder = join(this.scratch, name);
    rmSync(folder, { recursive: true, force: true });
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    return folder;
  }

  dispose() {
    rmSync(this.scratch, { recursive: true, force: true });
  }

  /** What a program says as it refuses; `undefined` if it does not. */
  errorOf(program: 'helm' | 'kustomize', args: string[]) {
    const { status, stderr } = this.spawn(program, args);
    return status === 0 ? undefined : stderr;
  }

  private run(program: string, args: string[]) {
    const { status, stdout } = this.spawn(program, args);
    return status === 0 ? stdout : undefined;
  }

  private spawn(program: string, args: string[]) {
    const { error, ...result } = spawnSync(program, args, {
      encoding: 'utf8',
      maxBuffer: 2 ** 29,
      // No kubeconfig, plugins or repositories of the developer's.
      env: { PATH: process.env.PATH, HOME: this.scratch },
    });
    if (error) throw new Error(`${program} could not be run; is it on PATH?`, { cause: error });
    return result;
  }
}
