#!/usr/bin/env node
// Runs the bundle beside it from the bytecode that the build kept, which saves a fifth of a short run.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

const filename = join(__dirname, 'main.js');
const cache = join(__dirname, 'main.cache');
// Another release of Node refuses the bytecode, and compiles the source.
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
// The work is spread over so many functions that inlining costs V8 more than it saves. Set any sooner, this would void the bytecode.
setFlagsFromString('--no-turbo-inlining');
(script.runInThisContext() as (load: NodeJS.Require, folder: string) => void)(require, __dirname);
