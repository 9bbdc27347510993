import type { Hazard } from '../../core/hazard';
import { joinTargets } from '../../core/target';
import { literal, type Value } from '../../core/value';
import type { Family, Program } from '../program';
import { isUrl } from '../urls';
import { productionHazards } from './production-hazards';
import {
  type Action,
  alsoReports,
  type Conditional,
  inert,
  on,
  withFlag,
  withoutFlag,
  withoutWord,
  withWord,
} from './subcommands';
import {
  hostTarget,
  likelyOperands,
  named,
  optionValues,
  targetFrom,
  type TargetNames,
  type TargetReader,
} from './targets';

const { changePackage, publishImage, publishPackage, publishRelease } = productionHazards;

export const unpublish: Hazard = {
  id: 'package-unpublish',
  class: 'irreversible',
  summary: { en: 'Withdraws a published package from its registry', zh: '从软件包仓库撤下已发布的包' },
  doing: 'withdrawing a package',
  example: 'npm unpublish my-package@1.0.0',
};

/** A program that publishes what is in its folder. */
function publisher(actions: Record<string, Action>, names: TargetNames = {}, dryRun = ''): Program {
  return alsoReports(actions, { target: targetFrom({ ...names, folder: `${names.folder ?? ''} .`.trim() }), dryRun });
}

/** The registry and repository of `[registry/]name[:tag]`. The tag changes with every build, so it is only a hint. */
function imageTarget(references: TargetReader): TargetReader {
  return (context, words) => {
    const images = references(context, words).parts.map(({ name: reference }) => {
      const [, registry, name, tag] =
        /^(?:\w+:\/\/)?(?:([^/.:$\uFFFF]*[.:$\uFFFF][^/]*|localhost)\/)?([^:@]*)[:@]?(.*)/s.exec(reference) ?? [];
      const host = registry?.includes('$')
        ? named('registry', registry)
        : hostTarget(literal(registry ?? 'docker.io'), 'registry');
      return joinTargets(host, named('image', name), named('hint', tag));
    });
    return joinTargets(...images);
  };
}

const lastOperand: TargetReader = (_, words) =>
  named('image', words.findLast(isUrl) ?? words.findLast(({ text }) => text[0] !== '-'));
export const pushesImage = on(
  imageTarget((context, words) =>
    likelyOperands(words).length > 0 ? named('image', likelyOperands(words)[0]) : lastOperand(context, words),
  ),
  publishImage,
);
export const pushesLastImage = on(imageTarget(lastOperand), publishImage);
export const imagesAfterTag = imageTarget((_, words) => named('image', ...optionValues(words, ['-t', '--tag'])));
/** `docker build --push`, which may also be spelled as an output. */
export const buildsAndPushes = on(
  imagesAfterTag,
  withWord(/^--push(=true)?$|\btype=registry\b|\bpush=true\b/, publishImage),
);

const PACKAGE = { package: '1' };
const NPM = {
  // npm takes any unambiguous start of a command's name.
  'publish|publis|publi|publ|pub|pu': publishPackage,
  'deprecate|undeprecate': on(PACKAGE, changePackage),
  'dist-tag|dist-tags|tag|owner|author add|rm|remove|set': on(PACKAGE, changePackage),
  'access set|grant|revoke|public|restricted': changePackage,
};
const nodePackages = publisher(
  {
    ...NPM,
    'npm publish': publishPackage,
    'npm tag add|remove': changePackage,
    'workspace * publish': publishPackage,
    'workspace|workspaces ... npm publish': publishPackage,
    'recursive publish': publishPackage,
  },
  {
    registry: '--registry $npm_config_registry $NPM_CONFIG_REGISTRY $YARN_NPM_PUBLISH_REGISTRY =npm',
    package: '-w --workspace -F --filter',
    folder: '--prefix -C --dir --cwd',
  },
);

const pythonPackages = publisher(
  { 'publish|upload': publishPackage },
  {
    registry: `-r --repo --repository --repository-url --publish-url --index $TWINE_REPOSITORY_URL $TWINE_REPOSITORY
      $UV_PUBLISH_URL =PyPI`,
  },
);

/** Maven's options whose value names a module, a profile or a file, and is no goal. */
const MAVEN_SETTINGS = `-pl --projects -rf --resume-from -P --activate-profiles -f --file -s --settings -gs
  --global-settings -t --toolchains -gt --global-toolchains -l --log-file -b --builder -T --threads`;

/** A task may stand after its project's path. The words after these options name tasks that do not run. */
function withGradleTask(task: RegExp, hazard: Hazard): Conditional {
  const runs = (words: readonly Value[], index: number): boolean =>
    !/^(-x|-p|--exclude-task|--project-dir|--group|--task|--tests)$/.test(words[index - 1]?.text ?? '');
  return {
    hazard,
    applies: (words) =>
      words.some(({ text }, index) => task.test(text.slice(text.lastIndexOf(':') + 1)) && runs(words, index)),
  };
}

const NUGET = { registry: '-s --source -Source -source =NuGet' };
const releases = (dryRun: string): Program => publisher({ '': publishRelease }, {}, `--version ${dryRun}`);

/** The programs that send packages, images and releases to where other people get them. */
export const publisherFamily: Family = {
  hazards: { ...productionHazards, unpublish },
  programs: {},
  alongside: {
    'npm cnpm pnpm yarn yarnpkg bun': nodePackages,
    corepack: alsoReports({ 'pnpm|yarn': nodePackages }),
    'lerna changeset changesets jsr deno rush beachball clean-publish': publisher(
      { publish: publishPackage },
      { registry: '--registry' },
    ),
    nx: publisher(
      { 'release version|changelog|plan': inert, release: withoutFlag('--skip-publish', publishPackage) },
      {},
      '-d',
    ),
    np: publisher({ '': publishPackage }, {}, '--preview --no-publish --version'),
    'release-it': releases('-d --changelog --release-version -v'),
    'semantic-release': publisher(
      { 'changelog|generate-config': inert, '': publishRelease },
      {},
      '-d --noop --print --version',
    ),
    goreleaser: publisher(
      {
        'build|b|check|c|init|i|healthcheck|changelog|jsonschema|schema|completion|man': inert,
        '': withoutWord(/^--skip(-|=.*)?publish|^publish\b/, publishRelease),
      },
      {},
      '--snapshot --version -v',
    ),
    jreleaser: publisher({ 'release|full-release|deploy|publish|announce': publishRelease }),
    'release-please': publisher({ 'github-release': publishRelease }),
    'release-plz auto': publisher({ 'release|shipit': publishRelease }, {}, '-d'),
    'twine poetry uv pdm hatch flit rye maturin': pythonPackages,
    python: publisher({ 'setup.py ... upload': publishPackage, 'flit|maturin publish': publishPackage }),
    'anaconda devpi conan luarocks cabal stack': publisher(
      { upload: publishPackage },
      { registry: '-r --remote -u --user' },
    ),
    cargo: publisher(
      {
        publish: publishPackage,
        'workspaces|ws publish': publishPackage,
        'release|smart-release': withFlag('-x --execute', publishPackage),
        owner: withFlag('-a --add -r --remove', changePackage),
      },
      { registry: '--registry --index =crates.io', package: '-p --package' },
      '-n',
    ),
    gem: publisher(
      { push: publishPackage, owner: withFlag('-a --add -r --remove', changePackage) },
      { registry: '--host $RUBYGEMS_HOST =RubyGems' },
    ),
    rake: publisher({ '... release|release[*|release:rubygem_push': publishPackage }, {}, '-n -T -D'),
    dotnet: publisher({ 'nuget push': publishPackage, 'nuget delete': unpublish }, NUGET),
    'nuget choco paket': publisher({ push: publishPackage, delete: unpublish }, NUGET, '--noop'),
    'mvn mvnw mvnd': alsoReports(
      {
        '... deploy|deploy:deploy*|release:perform|nexus-staging:release|gpg:sign-and-deploy-file': withoutWord(
          /^-D(dryRun|maven\.deploy\.skip)(=true)?$|^-Dalt\w*Repository=.*::file:/,
          publishPackage,
        ),
        '... jib:build|docker:push': publishImage,
      },
      { settings: MAVEN_SETTINGS, target: targetFrom({ folder: '.' }) },
    ),
    'gradle gradlew': publisher(
      {
        '': [
          withGradleTask(
            /^(publish(?!.*ToMavenLocal$)|uploadArchives|artifactoryPublish|closeAndRelease)/,
            publishPackage,
          ),
          withGradleTask(/^(jib$|dockerPush)/, publishImage),
        ],
      },
      {},
      '-m',
    ),
    sbt: publisher({
      '... publish|+publish|publishSigned|+publishSigned|ci-release|sonatypeBundleRelease': publishPackage,
    }),
    lein: publisher({ 'deploy|release': publishPackage }),
    mix: publisher({ 'hex.publish': publishPackage, 'hex.retire': changePackage }, { registry: '--organization =Hex' }),
    rebar3: publisher({ 'hex publish': publishPackage }),
    'gleam elm spago opam nimble wasm-pack ovsx dub': publisher({ publish: publishPackage }),
    'dart flutter': publisher(
      { 'pub publish': publishPackage },
      { registry: '--server $PUB_HOSTED_URL =pub.dev' },
      '-n',
    ),
    swift: publisher({ 'package-registry publish': publishPackage }),
    pod: publisher({ 'trunk|repo push': publishPackage, 'trunk delete': unpublish, 'trunk deprecate': changePackage }),
    vsce: publisher({ publish: publishPackage, unpublish }),
    'web-ext': publisher({ sign: publishPackage }),
    'ansible-galaxy': publisher({ 'collection publish': publishPackage }),
    'snapcraft charmcraft': publisher({ 'upload|release|promote': publishPackage }),
    dput: publisher({ '': publishPackage }, {}, '-s --simulate -o --check-only -p --print -H --host-list -v --version'),
    'cpan-upload': publisher({ '': publishPackage }),
    'buf fury package_cloud cloudsmith': publisher({ push: publishPackage }),
    'hf huggingface-cli': publisher({ 'upload|upload-large-folder': on({ repository: '1' }, publishImage) }),
    'jf jfrog': publisher({ 'rt u|upload': publishImage }),
    'electron-builder': publisher({ '': withWord(/^(--publish=)?(always|onTag\w*)$/, publishRelease) }),
    'electron-forge': publisher({ publish: publishRelease }),
    'eas eas-cli expo': publisher(
      { 'submit|update|publish': publishRelease, build: withFlag('-s --auto-submit', publishRelease) },
      { branch: '--branch --channel', environment: '-e --profile --environment' },
    ),
    fastlane: publisher({
      '... deliver|pilot|supply|upload_to_*|testflight|appstore|release|beta|deploy': on({ task: '*' }, publishRelease),
    }),
    'xcrun altool': publisher({ '': withWord(/^--upload-(app|package)$/, publishRelease) }),
    'butler clasp': publisher({ 'push|deploy': publishRelease }),
    shorebird: publisher({ 'release|patch': publishRelease }, {}, '-n'),
    'crane gcrane': alsoReports({ 'push|copy|cp': pushesLastImage }),
    'buildah cog ollama': alsoReports({ push: pushesLastImage, 'manifest push': pushesLastImage }),
    oras: alsoReports({ push: pushesImage, 'cp|copy': pushesLastImage }),
    skopeo: alsoReports({
      delete: on(imageTarget(lastOperand), unpublish),
      'copy|sync': (context, words) => {
        const isUpload = likelyOperands(words).at(-1)?.text.startsWith('docker://');
        return isUpload ? alsoReports({ '': pushesLastImage })(context, words) : inert(context, words);
      },
    }),
    regctl: alsoReports({ 'image copy|import': pushesLastImage }),
    pack: alsoReports({ build: withFlag('--publish', pushesImage) }),
    ko: publisher(
      { 'build|publish|apply|create|resolve': withoutWord(/^(-L|--local|--push=false)$/, publishImage) },
      { registry: '$KO_DOCKER_REPO' },
    ),
  },
};
