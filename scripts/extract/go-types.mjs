// Reads the declarations of API types out of Go source that gofmt has laid out.
import { posix } from 'node:path';

const TYPES_FILE = /(?:^|\/)(?:types(?:_jsonschema)?|group_version|namedresources|register)\.go$/;
const LIFECYCLE_FILE = /\/zz_generated\.prerelease-lifecycle\.go$/;

/** The packages of one module at a tag, by import path. */
export function packagesOf(checkout, tag, module, ...folders) {
  const packages = new Map();
  for (const file of checkout.files(tag, ...folders)) {
    if (!TYPES_FILE.test(file.path) && !LIFECYCLE_FILE.test(file.path)) continue;
    const path = posix.join(module, posix.dirname(file.path));
    if (!packages.has(path)) packages.set(path, { path, types: new Map(), constants: new Map(), removals: new Map() });
    read(checkout.text(file), packages.get(path));
  }
  return packages;
}

function read(text, into) {
  into.group ??= /\bGroupName += "(.*)"/.exec(text)?.[1];
  for (const [, type, minor] of text.matchAll(/\*(\w+)\) APILifecycleRemoved\(.*\n\treturn 1, (\d+)/g))
    into.removals.set(type, Number(minor));
  for (const [, declared, cast, value] of text.matchAll(/^(?:\t|const )\w+ +(?:(\w+) += |= (\w+)\()"(.*?)"/gm))
    into.constants.set(declared ?? cast, [...(into.constants.get(declared ?? cast) ?? []), value]);

  const imports = new Map(
    [...text.matchAll(/^(?:\t|import )(?:(\w+) )?"(k8s\.io\/.*)"$/gm)].map(([, alias, path]) => [
      alias ?? posix.basename(path),
      path,
    ]),
  );
  const qualified = (expression) =>
    expression.replace(/(?:(\w+)\.)?\b([A-Z]\w*)/g, (_, alias, name) => `${imports.get(alias) ?? into.path}:${name}`);

  let markers = [];
  let struct;
  for (const line of text.split('\n')) {
    const marker = /^\s*\/\/ *\+(\S+)/.exec(line);
    if (marker) markers.push(marker[1]);
    if (/^\s*(?:\/\/|$)/.test(line)) continue;
    const declared = /^type (\w+) (?:= )?(\S+)/.exec(line);
    const field = struct && /^\t(?:\w+ +)?(\S+) +`.*?json:"([^"]*)"/.exec(line);
    if (declared) {
      const [, name, underlying] = declared;
      struct = underlying.startsWith('struct') ? { name, markers, fields: [] } : undefined;
      into.types.set(name, struct ?? { name, markers, underlying: qualified(underlying) });
    } else if (field && field[2] !== '-') {
      const [name, ...options] = field[2].split(',');
      const isOptional = markers.includes('optional') || options.includes('omitempty');
      struct.fields.push({ name, type: qualified(field[1]), isRequired: markers.includes('required') || !isOptional });
    } else if (line === '}') struct = undefined;
    markers = [];
  }
}
