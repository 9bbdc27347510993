import { maxBy } from 'es-toolkit';
import { baseName, isWithin, parentOf } from '../../common/paths';
import type { Context } from '../core/context';
import { concat, derived, EMPTY, literal, UNKNOWN, type Value } from '../core/value';
import { nameMatcher } from '../disk/glob';
import { program } from '../programs/program';
import { type Field, openDocument } from './document';
import { runEntry, runPackageScript } from './package-scripts';
import { dependenciesOf, findMonorepo, manifestsUnder, type Package, packageAt, pickPackages } from './packages';
import { findUpwards, followTaskFile } from './task-file';
import { aroundSeparator, commaSeparated, runGraph, type TaskGraph } from './task-graph';
import { withNames } from './task-names';

/** Nx hands any other option on to the target. */
const OWN_OPTION =
  /^-(-(targets?|projects?|exclude.*|configuration|prod|base|head|files|output-?style|runner|parallel|skip.*|verbose|nx-.*|all|batch)(=|$)|[tpc](=|$))/i;

/** The projects of a workspace. One is described by its `project.json`, by its `package.json`, or by both. */
class Workspace implements TaskGraph {
  readonly all: Package[];
  private readonly manifests: Map<string, Package>;

  constructor(
    private readonly context: Context,
    private readonly root: string,
    private readonly defaults: Field | undefined,
    private readonly choices: { configurations: string[]; skipsDependencies: boolean },
  ) {
    const paths = manifestsUnder(context, root, ['*', '*/*', '*/*/*'], 'project.json');
    const described = [`${root}/project.json`, ...paths].flatMap((path) => this.open(path));
    const monorepo = findMonorepo(context.with({ cwd: root }));
    const atTop = monorepo?.root.manifest.get('nx').exists ? [monorepo.root] : [];
    const packages = [
      ...atTop,
      ...(monorepo?.members ?? []),
      ...described.flatMap((it) => this.open(`${it.folder}/package.json`)),
    ];
    this.manifests = new Map(packages.map((it) => [it.folder, it]));
    this.all = [...new Map([...packages, ...described].map((it) => [it.folder, it])).values()];
  }

  /** Names, folders and `tag:` patterns. Those after `!` are left out. */
  pick(patterns: readonly string[]): Package[] {
    const names = patterns.flatMap((pattern) => {
      const [, negation, tag] = /^(!?)tag:(.*)$/s.exec(pattern) ?? [];
      if (tag === undefined) return pattern;
      const tagged = this.all.filter((it) => this.listed(it, 'tags').some(nameMatcher(tag)));
      return [pattern, ...tagged.map(({ name }) => negation + name)];
    });
    return pickPackages(this.context, this.all, names);
  }

  dependenciesOf(owner: Package): Package[] {
    const implicit = this.listed(owner, 'implicitDependencies').filter((name) => name[0] !== '!');
    const declared = dependenciesOf(this.manifests.get(owner.folder) ?? owner, this.all);
    return implicit.length > 0 ? [...declared, ...this.pick(implicit)] : declared;
  }

  dependsOn(owner: Package, task: string): string[] {
    if (this.choices.skipsDependencies) return [];
    const needs = this.layersOf(owner, task).find((it) => it.get('dependsOn').exists);
    return (needs?.get('dependsOn').items ?? []).flatMap((need) => {
      const [project = '', other] = need.text?.split(/:(.*)/s) ?? [];
      if (other !== undefined && this.all.some(({ name }) => name === project)) return `${project}#${other}`;
      const target = need.text ?? need.get('target').text ?? '';
      const projects = need.get('projects').texts.filter((name) => name !== 'self');
      if (need.get('dependencies').value === true || projects[0] === 'dependencies') return `^${target}`;
      return projects.length > 0 ? this.pick(projects).map(({ name }) => `${name}#${target}`) : target;
    });
  }

  run(owner: Package, task: string, args: readonly Value[]): Value {
    const layers = this.layersOf(owner, task);
    const manifest = this.manifests.get(owner.folder);
    const first = (fields: Field[], key: string): Field | undefined =>
      fields.map((it) => it.get(key)).find(({ exists }) => exists);
    const chosen = [...this.choices.configurations, first(layers, 'defaultConfiguration')?.text ?? ''];
    const configurations = chosen.flatMap((name) => layers.map((it) => it.get('configurations').get(name)));
    const options = [...configurations, ...layers.flatMap((it) => [it.get('options'), it])];
    const source = options.find((it) => it.get('command').exists || it.get('commands').exists);
    const script = first(options, 'script')?.text ?? task;
    const outputs = manifest ? [runPackageScript(this.context, manifest, script, args)] : [];
    // Defaults only fill in a target that the project has.
    if (
      !source ||
      !(
        layers.some((it) => it.exists && it.file !== this.defaults?.file) ||
        manifest?.manifest.get('scripts').get(task).exists
      )
    )
      return concat(outputs);
    const fill = (text = ''): string =>
      text
        .replaceAll('{projectRoot}', owner.folder.slice(this.root.length + 1) || '.')
        .replaceAll('{workspaceRoot}', this.root)
        .replaceAll('{projectName}', owner.name)
        .replace(/\{args\.([\w-]+)\}/g, (_, name: string) => {
          const given = args.find(({ text }) => text.startsWith(`--${name}=`))?.text.slice(name.length + 3);
          return given ?? first(options, name)?.text ?? UNKNOWN;
        });
    const inner = this.context.with({ cwd: this.root }).inFolder(literal(fill(first(options, 'cwd')?.text ?? '.')));
    for (const item of [...source.get('command').items, ...source.get('commands').items]) {
      const command = item.text === undefined ? item.get('command') : item;
      outputs.push(runEntry(inner, command, command.text?.includes('{args') ? [] : args, fill(command.text)));
    }
    return concat(outputs);
  }

  private open(path: string): Package | [] {
    return (this.context.files.locate(literal(path))?.entry && packageAt(this.context, path)) ?? [];
  }

  private settingsOf({ folder, manifest }: Package): Field[] {
    const own = baseName(manifest.file.source.file.path) === 'project.json' ? [manifest] : [];
    return [...own, this.manifests.get(folder)?.manifest.get('nx') ?? []].flat();
  }

  private listed(owner: Package, key: string): string[] {
    return this.settingsOf(owner).flatMap((it) => it.get(key).texts);
  }

  /** The descriptions of a target, the strongest first. */
  private layersOf(owner: Package, task: string): Field[] {
    return [...this.settingsOf(owner).map((it) => it.get('targets').get(task)), this.defaults?.get(task) ?? []].flat();
  }
}

export const nx = program({
  options: {
    targets: '-t= --target= --targets=',
    projects: '-p= --project= --projects=',
    excluded: '--exclude=',
    configuration: '-c= --configuration=',
    production: '--prod',
    alone: '--excludeTaskDependencies --exclude-task-dependencies',
    looks: '--graph=? --help --version',
    other: '--base= --head= --files= --output-style= --runner= --skip-nx-cache --skipNxCache --nx-bail',
  },
  exactNames: true,
  run(context, args) {
    const [[action = EMPTY, ...words], afterSeparator] = aroundSeparator(args);
    if (args.has('looks')) return derived();
    if (action.text === 'exec') return context.spawn(afterSeparator);
    const isMany = /^(run-many|affected)$/.test(action.text);
    const [project, ...path] = action.text === 'run' ? (words[0]?.text.split(':') ?? []) : [];
    // Both `-t` and `-p` take any number of words, and a word is told by what it names.
    const tasks = isMany
      ? commaSeparated([...args.values('targets'), ...words])
      : action.text === 'run'
        ? [path.join(':'), path[0] ?? project ?? '']
        : [action.text];
    const others = args.words.filter((it) => it.text[0] === '-' && it.text !== '--' && !OWN_OPTION.test(it.text));
    const passed = [...new Set([...(isMany ? [] : words.slice(1)), ...others, ...afterSeparator])];
    return withNames(context, tasks.map(literal), () => {
      // Without an nx.json, the workspace is that of the package manager.
      const config = openDocument(context, findUpwards(context, ['nx.json']));
      const file = (config ?? findMonorepo(context)?.root.manifest)?.file;
      if (!file) return derived();
      return followTaskFile(context, file, () => {
        const named = [...path.slice(1), ...commaSeparated(args.values('configuration'))];
        const workspace = new Workspace(context, parentOf(file.source.file.path), config?.get('targetDefaults'), {
          configurations: args.has('production') ? ['production'] : named,
          skipsDependencies: args.has('alone'),
        });
        const listed = commaSeparated(args.values('projects'));
        const around = workspace.all.filter(({ folder }) =>
          isWithin(context.cwd ?? '', folder, context.trace.disk.platform),
        );
        const wanted = isMany
          ? [...listed, ...(listed.length > 0 ? commaSeparated(words) : [])]
          : [project ?? words[0]?.text ?? listed[0] ?? maxBy(around, ({ folder }) => folder.length)?.name ?? '.'];
        const excluded = commaSeparated(args.values('excluded')).map((name) => `!${name}`);
        return runGraph(context, workspace, workspace.pick([...wanted, ...excluded]), tasks, passed);
      });
    });
  },
});
