#!/usr/bin/env node
// Runs one of the bundles beside it from the bytecode that the build kept, which saves a fifth of a short run.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

/** Each takes milliseconds to load, and most runs never call into it. */
const SELDOM_USED = /^(?:node:)?(?:child_process|crypto|fs\/promises|zlib)$/;

/* eslint-disable @typescript-eslint/no-require-imports -- this is the bundle's `require` */
function load(id: string): unknown {
  if (!SELDOM_USED.test(id)) return require(id);
  let loaded: object | undefined;
  return new Proxy({}, { get: (_, key): unknown => Reflect.get((loaded ??= require(id) as object), key) });
}
/* eslint-enable @typescript-eslint/no-require-imports */

/** Megabytes that are read here are garbage by the time that the bundle runs. */
function compile(bundle: string): Script {
  // Another release of Node refuses the bytecode, and compiles the source.
  const cachedData = existsSync(`${bundle}.cache`) ? readFileSync(`${bundle}.cache`) : undefined;
  // The build leaves only ASCII, which needs no decoding.
  return new Script(readFileSync(`${bundle}.js`, 'latin1'), { filename: `${bundle}.js`, cachedData });
}

// An editor waits for the server's first answer, so its bundle holds nothing of the command line.
const [command, ...flags] = process.argv.slice(2);
const isServer = command === 'lsp' && flags.every((flag) => /^--(?:stdio|node-ipc|clientProcessId=\d+)$/.test(flag));
const script = compile(join(__dirname, isServer ? 'server' : 'cli'));
// The work is spread over so many functions that inlining costs V8 more than it saves. Set any sooner, this would void the bytecode.
setFlagsFromString('--no-turbo-inlining');
(script.runInThisContext() as (require: typeof load, folder: string) => void)(load, __dirname);
