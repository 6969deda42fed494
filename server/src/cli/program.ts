import { Command, CommanderError, Option } from 'commander';
import { version } from '../../../package.json';
import { BASELINE_FILE } from '../analysis/baseline/stored';
import { SEVERITIES } from '../analysis/diagnostics/finding';
import { DEFAULT_LIMITS } from '../host/fetch/fetcher';
import { apps } from './apps';
import { check, type CheckFlags, FORMATS } from './check';
import { diff, DIFF_FORMATS, type DiffFlags } from './diff/command';
import { explain } from './explain';
import { fetch, type FetchFlags, positiveNumber } from './fetch';
import { init } from './init';
import { render } from './render';
import { listRules, selectRules } from './rules';
import { note } from './terminal';
import { systemReason, UsageError } from './usage-error';
import { addVersionOptions } from './version-flags';

const formatOption = (choices: readonly string[]): Option =>
  new Option('--format <format>', 'how to print').choices(choices).default('text');

function withRepositoryOptions(command: Command): Command {
  command.option(
    '--charts <folder>',
    'a folder of pulled charts, so that remote ones are rendered too (repeatable)',
    (folder, earlier: readonly string[] = []) => [...earlier, folder],
  );
  command.option(
    '--repository <folder>',
    'a checkout of another repository, which stands for its Git remotes (repeatable)',
    (folder, earlier: readonly string[] = []) => [...earlier, folder],
  );
  addVersionOptions(command);
  return command;
}

function addCheck(root: Command): void {
  const command = root
    .command('check')
    .description('report findings in the paths, analysing the whole repository')
    .argument('[paths...]', 'files or folders (default: .), or - for rendered manifests on standard input')
    .option('--base <revision>', 'also judge what changed since this Git revision')
    .option('--only-new', 'report only what is new since --base, or else with the version flags')
    .option('--fix', 'apply safe fixes, then report what is left')
    .option('--unsafe-fixes', 'with --fix or --diff, also those that change what is deployed')
    .addOption(new Option('--diff', 'print the fixes as a diff, and write nothing').conflicts('format'))
    .option(
      '--rule <id>',
      'run only this rule, or a family such as eso (repeatable)',
      (list, earlier: readonly string[] = []) => [...earlier, ...list.split(',')],
    )
    .addOption(
      new Option('--fail-on <severity>', 'exit 1 on a finding of at least this severity')
        .choices([...SEVERITIES.toReversed(), 'never'])
        .default('warning'),
    )
    .addOption(
      new Option(
        '--fail-on-incomplete',
        'also exit 1 if an app is not fully rendered, or a path is not checked',
      ).conflicts(['diff', 'writeBaseline']),
    )
    .option('--quiet', 'leave out info and hints')
    .addOption(formatOption(Object.keys(FORMATS)))
    .option('--baseline <file>', `accepted findings (default: ${BASELINE_FILE} in the root, if it exists)`)
    .option('--no-baseline', 'report accepted findings too')
    .addOption(
      new Option('--write-baseline', "accept today's findings").conflicts([
        'fix',
        'diff',
        'base',
        'onlyNew',
        'format',
        'quiet',
      ]),
    )
    .option('--stdin-filename <name>', 'what to call standard input in the report');
  withRepositoryOptions(command)
    .addHelpText('after', '\nExit codes: 0 passed, 1 findings, 2 could not do its job.')
    .action(async (paths: string[], flags: CheckFlags) => {
      process.exitCode = await check(paths, {
        ...flags,
        rule: flags.rule && selectRules(flags.rule, flags.base !== undefined),
      });
    });
}

function addDiff(root: Command): void {
  const command = root
    .command('diff')
    .description('say what a change will do, in which apps')
    .argument('[path]', 'only the apps that read files there')
    .requiredOption('--base <revision>', 'the Git revision that is live')
    .option('--app <name>', 'only this app (repeatable)', (name, earlier: readonly string[] = []) => [...earlier, name])
    .addOption(formatOption(Object.keys(DIFF_FORMATS)));
  withRepositoryOptions(command)
    .addHelpText('after', '\nExit codes: 0 no changes, 1 changes, 2 could not do its job.')
    .action((path: string | undefined, flags: DiffFlags) => {
      process.exitCode = diff(path, flags);
    });
}

function addFetch(root: Command): void {
  const command = root
    .command('fetch')
    .description(
      'download the charts, repositories and manifests that the repository names; nothing else uses the network',
    )
    .argument('[path]', 'only for what is declared or deployed there')
    .option('--base <revision>', 'also what this Git revision names, for check --base')
    .option('--dry-run', 'list the addresses, and download nothing')
    .option('--timeout <seconds>', 'the time limit for each download', positiveNumber, DEFAULT_LIMITS.seconds)
    .option('--max-size <MiB>', 'the size limit for each download', positiveNumber, DEFAULT_LIMITS.mebibytes);
  withRepositoryOptions(command)
    .addHelpText('after', '\nExit codes: 0 all is in the cache, 2 something is not. SYNCLINT_CACHE names the cache.')
    .action(async (path: string | undefined, flags: FetchFlags) => {
      process.exitCode = await fetch(path, flags);
    });
}

function program(): Command {
  const root = new Command('synclint')
    .description('Tells you what Argo CD will do with your repository, offline.')
    .version(version)
    .exitOverride()
    .configureOutput({
      outputError: (text) =>
        note(
          text
            .trim()
            .replace(/^error: /, '')
            .replaceAll('\n', ' '),
        ),
    });
  addCheck(root);
  addDiff(root);
  addFetch(root);
  withRepositoryOptions(root.command('apps').addOption(formatOption(['text', 'json'])))
    .description('list the Applications, what they deploy, and the versions found')
    .argument('[path]')
    .action(apps);
  withRepositoryOptions(root.command('render'))
    .description("print an Application's manifests as Synclint sees them")
    .argument('<app>')
    .argument('[path]')
    .option('--profile <file>', 'the values file, where several give an app of that name')
    .action(render);
  root
    .command('explain')
    .description('say why a rule matters, or find the rule for an error message')
    .argument('<rule or message...>')
    .action(explain);
  root
    .command('rules')
    .description('list the rules')
    .addOption(formatOption(['text', 'json']))
    .action(listRules);
  root.command('init').description('write a .synclint.yaml to start from').argument('[path]').action(init);
  root
    .command('lsp')
    .description('run the language server')
    .option('--stdio', 'speak over standard input and output (the default)');
  return root;
}

export async function run(argv: readonly string[]): Promise<void> {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` may close the pipe early, which must not change the verdict.
    if (error.code === 'EPIPE') return;
    note(`the report cannot be written: ${systemReason(error)}`);
    process.exit(2);
  });
  try {
    await program().parseAsync(argv);
  } catch (error) {
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
    if (error instanceof UsageError) note(error.message);
    else if (!(error instanceof CommanderError))
      process.stderr.write(`synclint: internal error: ${error instanceof Error ? error.stack : String(error)}\n`);
  }
}
