import { isSecretKey, SECRET_KEY_HINT } from './keys';
import { literalsIn } from './literals';
import { masked, type Range, shifted } from './ranges';

/** Programs, and the short option that gives each its password. */
const PASSWORD_OPTIONS = [
  ['(?:redis|valkey|keydb)-cli', '-a'],
  ['mongo(?:sh|dump|restore|export|import)?|sshpass|(?:docker|podman|helm registry|oras|skopeo) login|cqlsh', '-p'],
  ['mosquitto_[ps]ub|sqlcmd|ipmitool', '-P'],
  ['ldap(?:search|add|modify|whoami)', '-w'],
] as const;

/** Whether a word after this option is a password, in a command that is written as a list. */
export function takesPassword(program: string, option: string): boolean {
  return PASSWORD_OPTIONS.some(([names, own]) => option === own && new RegExp(`(?:^|/)(?:${names})$`).test(program));
}

/** Credentials that are known by their form. The last group that matches is the secret. */
const FORMS: readonly RegExp[] = [
  // The user may be the token, as in `token:x-oauth-basic@`, and the password may hold a slash or an @.
  /:\/\/((?:\{\{[^{}]{0,99}\}\}|[^\s/:"'`]){0,200}:(?!\d+[/,]|\/)(?:\{\{[^{}]{0,99}\}\}|(?!:\/\/)[^\s"`]){1,4000})@(?!sha256:)/dg,
  /\b(?:https?|amqps?|rediss?|nats|mqtts?|wss?):\/\/([^\s/:"'`]{1,4000})@/dgi,
  // A password with spaces, and one that starts like a port where the scheme has no @ in its paths.
  /:\/\/([\w.-]{1,99}:(?!\d+[\s/,])[^\s/@"'`]{1,99}(?: [^\s/@"'`]{1,99}){1,5})@\w/dg,
  /\b(?:postgres(?:ql)?|mysql|mongodb(?:\+srv)?|amqps?|rediss?|smtps?):\/\/([\w.-]{0,99}:\d+[/,][^\s?@"'`]{0,200})@/dgi,
  // Elsewhere an @ in a path is followed by a version, or starts a segment, and what else follows one may be the host.
  /:\/\/([\w.-]{0,99}:\d+[/,][^\s?@"'`]{0,200})@(?!sha256:|v?\d+(?:\.\d+){0,2}(?![\w.])|(?<=\/@)[\w-]+\/)(?=[\w[])/dg,
  /(?<![\w./:@%-])(?!mailto:)[\w.-]{1,99}:([^\s:@/"'`]{1,200})@(?!sha256:)[\w[]/dg,
  /(?:hooks\.slack\.com\/\w+|discord(?:app)?\.com\/api\/webhooks|webhook\.office\.com)\/([^\s"'`]+)/dg,
  /\b(?:Bearer|Authorization: (?:Basic|token)) +([\w.~+/=-]{8,})/dg,
  /\b(gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|xox[abprs]-[\w-]{10,}|hvs\.[\w-]{20,}|AGE-SECRET-KEY-\w+)/dg,
  /\bcurl .{0,300}?(?<= )(?:-u|--user)[ =]["']?[^\s:]{1,99}:([^\s"']+)/dg,
  /\b(?:mysql|mariadb)[\w-]{0,9} .{0,300}?(?<= )-p["']?([^\s"';]+)/dg,
  ...PASSWORD_OPTIONS.map(
    ([names, option]) =>
      new RegExp(
        String.raw`\b(?:${names}) [^\n|;&]{0,300}?(?<= )${option} +(?:"([^"\n]+)|'([^'\n]+)|([^\s"';-][^\s"';]*))`,
        'dg',
      ),
  ),
  /\b(?:password|identified(?: with \w{1,40})? by) +\\?'([^'\n]{1,200}?)\\?'/dgi,
  /\bapi\.telegram\.org\/bot([^\s/"'`]+)/dg,
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,9}-----([^]*?)(?:-----END|$)/dg,
];

const FORM_HINT =
  /@|hook|Bearer|Authorization|gh[pousr]_|_pat_|glpat-|xox|hvs\.|KEY|curl |mysql|mariadb| -[apPw] |(?:[Dd]|BY|by) +\\?'|telegram/;

const VALUE = String.raw`(?<=>)([^<\n]+)|\\?"((?:[^"\\\n]|\\[^"\n])+)|'([^'\n]+)|((?:\{\{.{0,200}?\}\}|[^\s"'\`&;])+)`;
/** In a properties or INI file, unlike in a shell, a value runs to the end of its line. */
const REST_OF_LINE = String.raw`(?<=^(?:[\w-]{1,40}\.[\w.-]{1,80}=|[\w.-]{2,80} = ))([^\s"'].*)`;
const KEY = String.raw`(?<![\w.-])([\w.-]{2,80})`;
/** `PASSWORD=x`, `?token=x` and `--password x`. */
const ASSIGNMENT = new RegExp(String.raw`${KEY}(?:=(?!=)|(?<=--[\w.-]{2,80}) +(?!-))(?=${VALUE})`, 'dg');
/** Also `password: x`, `password = x` and `<password>x<`, which in a sentence of ours would be no assignment. */
const SETTING = new RegExp(
  String.raw`${KEY}(?:(?<=<[\w.-]{2,80})>(?=[^<\n]+</)|\\?["']? *=(?!=) *|\\?["']: *|: +|(?<=--[\w.-]{2,80}) +(?!-))(?=${REST_OF_LINE}|${VALUE})`,
  'dg',
);

function find(text: string, assignment: RegExp): Range[] {
  const matches = [
    ...(FORM_HINT.test(text) ? FORMS.flatMap((form) => [...text.matchAll(form)]) : []),
    ...(SECRET_KEY_HINT.test(text) ? [...text.matchAll(assignment)] : []).filter(([, key = '']) => isSecretKey(key)),
  ];
  return matches.flatMap(({ indices }) => {
    const [start, end] = indices?.findLast(Boolean) ?? [0, 0];
    const value = text.slice(start, end);
    return /^(?:true|false|null|Bearer|Basic|[[{|>]|\(hidden\).*)$/.test(value)
      ? []
      : shifted(literalsIn(value), start);
  });
}

/** A quick look, which most texts fail. */
export function mayHoldCredentials(text: string): boolean {
  return FORM_HINT.test(text) || SECRET_KEY_HINT.test(text);
}

/** The credentials within a user's text that is not secret as a whole: a URL, a command line, a configuration file. */
export function credentialsIn(text: string): Range[] {
  return find(text, SETTING);
}

/** Any text for output, without the credentials that are known by their form alone. */
export function hideCredentials(text: string): string {
  return masked(text, find(text, ASSIGNMENT));
}
