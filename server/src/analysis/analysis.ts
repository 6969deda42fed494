import type { Catalog } from '../catalog/catalog';
import type { Versions } from '../catalog/versions';
import { isPublishedTemplate, isVendored } from '../deployment/discovery';
import { lineageOf, type RenderUnit, type RepositoryModel } from '../deployment/model';
import { type DiscoveredModel, modelOf } from '../deployment/repository-model';
import { type Location, locationKey, type Origin } from '../document/origin';
import { ALL_RULES } from '../rules/index';
import type { Rule, RuleContext } from '../rules/rule';
import { Secrets } from '../semantic/sensitivity/secrets';
import { lazy, memoize } from '../util/memoize';
import { CONFIG_FILE, configOf, isListed } from '../workspace/config';
import { pathsOfFile } from '../workspace/inventory';
import { rootOf } from '../workspace/paths';
import type { Snapshot } from '../workspace/snapshot';
import { checkUnit, type Occurrence } from './diagnostics/check-unit';
import { byPlace, type Finding } from './diagnostics/finding';
import { configFindings, suppressionFindings } from './diagnostics/housekeeping';
import { mergeOccurrences } from './diagnostics/merge';
import { broughtHome } from './diagnostics/outside-checkout';
import { secretsOfBase, withoutSecrets } from './diagnostics/redaction';
import { RuleSet } from './diagnostics/rule-set';
import { silences, suppressionsIn } from './diagnostics/suppressions';

export interface AnalysisOptions {
  readonly catalog: Catalog;
  /** Only these rules are run. */
  readonly only?: readonly string[];
  /** Files that are checked even if they are vendored. */
  readonly openFiles?: readonly string[];
  /** The revision that changes are judged against. */
  readonly base?: Snapshot;
}

/** Those that its ApplicationSets read, which it does not deploy but can have findings in. */
const generatorFilesOf = memoize(
  ({ resources }: RenderUnit) => new Set(resources.flatMap((one) => one.generatorFiles)),
);

class Context implements RuleContext {
  constructor(
    readonly catalog: Catalog,
    readonly versions: Versions,
    readonly snapshot: Snapshot,
    private readonly before: Snapshot | undefined,
  ) {}

  get base(): RepositoryModel | undefined {
    return this.before && modelOf(this.before);
  }
}

/** The findings for one snapshot. Work is done when it is asked for, and once. */
export class Analysis {
  readonly model: DiscoveredModel;
  /** Whatever prints a file's text asks this first. */
  readonly secrets: Secrets;
  /** For each rule that threw, what it threw first. The other rules still run. */
  readonly crashes = new Map<string, unknown>();
  private readonly checked = new Map<RenderUnit, Occurrence[]>();
  private readonly byFile = new Map<string, readonly Finding[]>();

  private readonly rules = lazy((): RuleSet => {
    const { only, base } = this.options;
    const levels = configOf(this.snapshot).rules;
    const { isFluxOnly } = this.model;
    const isOn = ({ id }: Rule): boolean => (only ? only.includes(id) : levels.get(id)?.level !== 'off');
    const applies = ({ needsArgoCd, needsBase }: Rule): boolean =>
      !(isFluxOnly && needsArgoCd) && (base !== undefined || !needsBase);
    const rules = ALL_RULES.filter((rule) => isOn(rule) && applies(rule));
    return this.snapshot.cache.of(ALL_RULES, rules.map(({ id }) => id).join(), () => new RuleSet(rules));
  });

  readonly units = lazy((): readonly RenderUnit[] => {
    const { units } = this.model;
    const unread =
      this.options.openFiles?.filter(
        (file) =>
          isPublishedTemplate(this.snapshot, file) ||
          (isVendored(this.snapshot, file) && !units.some(({ files }) => files.has(file))),
      ) ?? [];
    return [...units, ...unread.flatMap((file) => this.model.standaloneUnits(file))];
  });

  private readonly baseSecrets = lazy(() => this.options.base && secretsOfBase(this.options.base));
  private readonly all = lazy(() => this.report(this.units()));
  private readonly byPlaceAndRule = lazy(
    () => new Map(this.findings().map((finding) => [`${finding.rule} ${locationKey(finding.at)}`, finding])),
  );

  constructor(
    readonly snapshot: Snapshot,
    readonly options: AnalysisOptions,
  ) {
    this.model = modelOf(snapshot);
    this.secrets = new Secrets(snapshot, (file) => this.unitsConcerning(file));
  }

  /** The same analysis of the repository with some files changed, under every path that links give them. */
  withTexts(texts: Iterable<readonly [string, string]>): Analysis {
    const { snapshot, options } = this;
    const all = [...texts].flatMap(([file, text]) => pathsOfFile(snapshot, file).map((path) => [path, text] as const));
    return new Analysis(snapshot.withTexts(all), options);
  }

  findings(): readonly Finding[] {
    return this.all();
  }

  /** The findings in one file, from only the units that can have any there. */
  findingsIn(file: string): readonly Finding[] {
    const findings = this.byFile.get(file) ?? this.report(this.unitsConcerning(file), file);
    this.byFile.set(file, findings);
    return findings;
  }

  /** The findings of some units, as if there were no others. They may quote secrets until they are `redacted`. */
  unredactedFindingsOf(units: readonly RenderUnit[]): readonly Finding[] {
    return this.collect(units).sort(byPlace);
  }

  redacted(finding: Finding): Finding {
    return withoutSecrets(finding, this.secrets, this.isChangeRule(finding.rule) ? this.baseSecrets() : undefined);
  }

  isChangeRule(rule: string): boolean {
    return this.options.base !== undefined && this.rules().all.some(({ id, needsBase }) => needsBase && id === rule);
  }

  /** What is reported of a unit's occurrences, at the severity with which it is reported. */
  reportedIn(unit: RenderUnit): (Occurrence & { readonly finding: Finding })[] {
    return this.placed([unit]).flatMap((occurrence) => {
      const finding = this.byPlaceAndRule().get(`${occurrence.rule} ${locationKey(occurrence.at)}`);
      return finding ? { ...occurrence, severity: finding.severity, finding } : [];
    });
  }

  /** The units that read a file, and those that they deploy. */
  unitsConcerning(file: string): RenderUnit[] {
    const readsIt = (unit: RenderUnit): boolean => unit.files.has(file) || generatorFilesOf(unit).has(file);
    return this.units().filter((unit) => lineageOf(unit).some(readsIt));
  }

  contextOf(unit: RenderUnit): RuleContext {
    const { catalog, base } = this.options;
    return new Context(catalog, unit.versions, this.snapshot, unit.tree.isPreview ? undefined : base);
  }

  check(unit: RenderUnit): readonly Occurrence[] {
    if (!this.checked.has(unit)) Array.from(this.checking([unit]));
    return this.checked.get(unit) ?? [];
  }

  /** Checks units a little at a time, so that a server can answer in between. */
  *checking(units: readonly RenderUnit[]): Generator<void> {
    for (const unit of units) {
      if (this.checked.has(unit)) continue;
      const occurrences = yield* checkUnit(unit, this.rules(), this.contextOf(unit), ({ id }, error) => {
        if (!this.crashes.has(id)) this.crashes.set(id, error);
      });
      // A request may have needed them meanwhile.
      if (!this.checked.has(unit)) this.checked.set(unit, occurrences);
      yield;
    }
  }

  /** Whether a file is the user's to fix. */
  isOwn(file: string): boolean {
    if (file === '' || this.isExcluded(file)) return false;
    return !isVendored(this.snapshot, file) || (this.options.openFiles?.includes(file) ?? false);
  }

  isExcluded(file: string): boolean {
    return isListed(file, configOf(this.snapshot).exclude);
  }

  private report(units: readonly RenderUnit[], onlyFile?: string): Finding[] {
    return this.collect(units, onlyFile)
      .map((finding) => this.withTemplate(this.redacted(finding)))
      .sort(byPlace);
  }

  /** The mistake may as well be in the template action that uses a value. */
  private withTemplate(finding: Finding): Finding {
    const { via } = finding.at as Partial<Origin>;
    const { related } = finding;
    if (!via || !this.isOwn(via.file) || related.some(({ at }) => locationKey(at) === locationKey(via))) return finding;
    return { ...finding, related: [...related, { at: via, message: 'The template uses it here' }] };
  }

  private collect(units: readonly RenderUnit[], onlyFile?: string): Finding[] {
    const { snapshot } = this;
    const isWanted = (file: string): boolean => (onlyFile === undefined || file === onlyFile) && this.isOwn(file);
    const occurrences = this.placed(units);
    const found = mergeOccurrences(
      occurrences.filter(({ at }) => onlyFile === undefined || at.file === onlyFile),
      units,
    );
    const files =
      onlyFile === undefined
        ? [...new Set(units.flatMap((unit) => [...unit.files, ...generatorFilesOf(unit)]))]
        : units.length > 0
          ? [onlyFile]
          : [];
    const extra = [
      ...(isWanted(CONFIG_FILE) ? configFindings(snapshot) : []),
      ...files.flatMap((file) =>
        suppressionsIn(snapshot, file).length > 0 && isWanted(file)
          ? suppressionFindings(snapshot, file, found, this.rulesThatRan())
          : [],
      ),
    ].filter(({ rule }) => this.rules().all.some(({ id }) => id === rule));
    const levels = configOf(snapshot).rules;
    return [...found, ...extra]
      .filter(
        (finding) => !suppressionsIn(snapshot, finding.at.file).some((suppression) => silences(suppression, finding)),
      )
      .map((finding) => {
        const level = levels.get(finding.rule)?.level;
        const related = finding.related.filter(
          ({ at }) => snapshot.text(at.file) !== undefined && rootOf(at.file) === '',
        );
        return { ...finding, related, severity: level && level !== 'off' ? level : finding.severity };
      });
  }

  /** The occurrences of some units, each where the user can act on it. */
  private placed(units: readonly RenderUnit[]): Occurrence[] {
    const occurrences = units.flatMap((unit) => this.check(unit)).map((one) => ({ ...one, at: this.fixable(one.at) }));
    return broughtHome(occurrences, this);
  }

  /** A value from someone else's file is reported at the user's template action that brought it in. */
  private fixable(at: Location & Partial<Origin>): Location {
    return at.via && !this.isOwn(at.file) ? at.via : at;
  }

  private rulesThatRan(): Rule[] {
    return this.rules().all.filter((rule) => !this.crashes.has(rule.id));
  }
}
