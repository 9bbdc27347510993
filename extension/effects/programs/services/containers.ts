import { resolveText } from '../../../common/paths';
import type { Context } from '../../core/context';
import type { Hazard } from '../../core/hazard';
import { joinTargets, NO_TARGET } from '../../core/target';
import { derived, EMPTY, hasOrigin, literal, type Value } from '../../core/value';
import { runInShell } from '../invocation';
import { printsOrSaves } from '../output';
import { type Family, program, type Program } from '../program';
import { isRemoteName } from '../urls';
import { productionHazards } from './production-hazards';
import { buildsAndPushes, imagesAfterTag, pushesImage } from './publishers';
import { type Mount, runRemotely, runsOnServer } from './remote';
import { fetchedFile } from './remote-output';
import { alsoReports, type Conditional, inert, on, spawnAs, subcommands, withFlag } from './subcommands';
import { hostedTarget, LOCAL, named, targetFrom, type TargetReader } from './targets';
import { splitOnce } from './words';

const deleteData: Hazard = {
  id: 'container-data',
  class: 'irreversible',
  summary: { en: 'Deletes volumes, containers or machines with their data', zh: '删除数据卷、容器或虚拟机及其数据' },
  doing: 'deleting containers and their data',
  example: 'docker compose down -v',
};

const RUN_OPTIONS = {
  volume: '-v= --volume=',
  mount: '--mount=',
  folder: '-w= --workdir=',
  variables: '--env-file=',
  variable: '-e= --env=',
  entrypoint: '--entrypoint=',
  other: `-a= -c= -h= -l= -m= -p= -u= --add-host= --attach= --cap-add= --cap-drop= --cidfile= --cpus= --cpu-shares=
    --cpuset-cpus= --detach-keys= --device= --dns= --expose= --gpus= --group-add= --health-cmd=
    --health-interval= --health-retries= --health-timeout= --hostname= --index= --ip= --ipc= --label= --link= --log-driver=
    --log-opt= --memory= --memory-swap= --name= --net= --network= --network-alias= --pid= --pids-limit= --platform= --pod=
    --publish= --pull= --restart= --runtime= --security-opt= --shm-size= --stop-signal= --stop-timeout= --sysctl= --tmpfs=
    --ulimit= --user= --userns= --uts= --volumes-from= -H= --host= --context= --config= --file= --profile= --project-name=
    --project-directory=`,
};

function mountOf(source: string, target: string): Mount {
  return { source: /^[.~]|[/\\]/.test(source) ? literal(source) : undefined, target: resolveText('/', target) };
}

/** `source:target[:options]`, where the source may start with a drive. */
function volumeMount({ text }: Value): Mount[] {
  const [, source, target] = /^((?:\w:[/\\])?[^:]+):([^:]+)/.exec(text) ?? [];
  return source && target ? [mountOf(source, target)] : [];
}

/** `type=bind,source=…,target=…` */
function explicitMount({ text }: Value): Mount[] {
  const source = /(?:^|,)(?:source|src)=([^,]+)/.exec(text)?.[1];
  const target = /(?:^|,)(?:target|destination|dst)=([^,]+)/.exec(text)?.[1];
  return source && target ? [mountOf(source, target)] : [];
}

/** An image's name starts with its registry, unless that is the one the user has set up. */
function contactRegistry(context: Context, image: Value | undefined): void {
  const host = /^[\w-]+(?:\.[\w-]+)+(?::\d+)?(?=\/)/.exec(image?.text ?? '')?.[0];
  if (host) context.connect(literal(host));
}

/** Images that are a program, so that the words after their name are its arguments. */
const PROGRAM_IMAGE =
  /(?:^|\/)(?:hashicorp|amazon|bitnami|alpine|flyway|liquibase|rclone)\/(terraform|aws|kubectl|helm|flyway|liquibase|rclone)(?:-cli)?(?:[:@]|$)/;

function entrypointOf(image: Value | undefined): Value[] {
  const name = PROGRAM_IMAGE.exec(image?.text ?? '')?.[1];
  return name ? [literal(name)] : [];
}

/** `NAME=value`, or a `NAME` whose value is passed on. */
function variablesIn(context: Context, settings: readonly Value[]): Map<string, Value> {
  const pairs = settings.map((setting) => splitOnce(setting, '='));
  return new Map(pairs.map(([{ text: name }, value]) => [name, value ?? context.variable(name)]));
}

/** `[OPTIONS] CONTAINER COMMAND…`. */
function runsCommand({ throwaway }: { throwaway: boolean }): Program {
  return program({
    options: RUN_OPTIONS,
    stopAtOperand: true,
    exactNames: true,
    run(context, args) {
      const mounts = [...args.values('volume').flatMap(volumeMount), ...args.values('mount').flatMap(explicitMount)];
      if (throwaway) contactRegistry(context, args.operands[0]);
      for (const { source } of mounts) if (source) context.files.mention(source);
      const entrypoint =
        args.has('entrypoint') || !throwaway ? args.values('entrypoint') : entrypointOf(args.operands[0]);
      const command = [...entrypoint, ...args.operands.slice(1)].filter(({ text }) => text !== '--');
      const cwd = args.value('folder')?.text;
      const machine = {
        throwaway,
        isFromImage: throwaway,
        mounts,
        cwd: cwd && resolveText('/', cwd),
        variables: variablesIn(context, args.values('variable')),
      };
      const target = joinTargets(
        named('container', throwaway ? undefined : args.operands[0]),
        named('settings', ...args.values('variables')),
      );
      return runRemotely(
        context.aimedAt(() => target),
        machine,
        (remote) => {
          const printed = remote.spawn(command);
          if (hasOrigin(printed, 'environment')) for (const name of args.values('variables')) context.files.read(name);
          return printed;
        },
      );
    },
  });
}

/** `cp SOURCE TARGET`, one of which is `container:path`. */
export const copyAcross = program({
  options: { other: '-c= -n= --container= --namespace= --context= --index=' },
  run(context, { operands: [source = EMPTY, target = EMPTY] }) {
    if (!isRemoteName(source)) {
      context.aimedAt(() => named('resource', target.text.replace(/:.*/s, ''))).hazard(productionHazards.change);
      return void context.files.pack(source);
    }
    const path = source.text.slice(source.text.indexOf(':') + 1);
    const content = derived(fetchedFile(context, path));
    if (target.text === '-') return content;
    return context.files.write(context.files.nameIn(target, literal(path)), content);
  },
});

const exec = runsCommand({ throwaway: false });
const withVolumes = withFlag('-v --volumes --volume', deleteData);

/** Containers that another command lists are removed wholesale. */
const removal: Conditional = {
  hazard: deleteData,
  applies: (words) => withVolumes.applies(words) || words.some((word) => hasOrigin(word, 'output')),
};

const LOCAL_ENGINE = /^(default|desktop-\w+|rootless|colima(-.*)?|orbstack|rancher-desktop|minikube|lima.*|podman.*)$/;

/** The engine on another machine that the options before the subcommand, or the variables, choose. */
const engineOf: TargetReader = (context, words) => {
  const end = words.findIndex(({ text }, index) => text[0] !== '-' && !/^-[^=]+$/.test(words[index - 1]?.text ?? ''));
  const own = end < 0 ? words : words.slice(0, end);
  const engine = hostedTarget({ host: '-H --host $DOCKER_HOST', context: '-c --context $DOCKER_CONTEXT @docker' })(
    context,
    own,
  );
  return engine.place === 'remote' && !engine.parts.every(({ name }) => LOCAL_ENGINE.test(name)) ? engine : NO_TARGET;
};

const changesEngine = alsoReports({
  'compose ... up': productionHazards.deploy,
  'up|run': productionHazards.deploy,
  '... restart|start|stop|kill|down|rm|update': productionHazards.change,
});

/** What is harmless on this machine is a deployment on another's engine. */
function onEngine(run: Program): Program {
  return (context, words) => {
    const engine = engineOf(context, words);
    if (engine === NO_TARGET) return run(context, words);
    const remote = context.aimedAt(() => engine);
    changesEngine(remote, words);
    return run(remote, words);
  };
}

const contactsRegistry = program({
  options: { other: '--platform=' },
  run: (context, { operands }) => contactRegistry(context, operands[0]),
});
const pushes = subcommands({ '': pushesImage }, { otherwise: contactsRegistry });

const compose = subcommands(
  {
    push: productionHazards.publishImage,
    build: buildsAndPushes,
    'down|rm': withVolumes,
    up: withFlag('-V --renew-anon-volumes', deleteData),
    'exec|run': exec,
    cp: copyAcross,
  },
  { settings: '-p --project-name --file --env-file --profile --project-directory' },
);

const docker = subcommands(
  {
    compose,
    'volume rm|remove|prune': deleteData,
    'system prune|reset': deleteData,
    'container prune': deleteData,
    'machine rm|reset': deleteData,
    'stack|service|pod rm|remove|down|prune': deleteData,
    'swarm leave': withFlag('-f --force', deleteData),
    pull: contactsRegistry,
    push: pushes,
    'image|manifest push': pushes,
    'buildx imagetools create': on(imagesAfterTag, productionHazards.publishImage),
    build: buildsAndPushes,
    'buildx|builder|image build|bake': buildsAndPushes,
    'stack deploy|up': on({ stack: '1' }, productionHazards.deploy),
    'service create|update|scale|rollback': on({ app: '--name 1' }, productionHazards.deploy),
    'container rm|remove': removal,
    rm: removal,
    'container exec': exec,
    exec,
    'container run|create': runsCommand({ throwaway: true }),
    'run|create': runsCommand({ throwaway: true }),
    cp: copyAcross,
    // Podman runs the command on this machine, in its user namespace.
    unshare: spawnAs('env'),
    'save|export': printsOrSaves('-o= --output='),
    'image|container save|export': printsOrSaves('-o= --output='),
  },
  { settings: '-H --host --context --config --env-file --secret --ssh --tlscacert --tlscert --tlskey' },
);

function deletesLocalCluster(cluster: string): Conditional {
  return on(targetFrom({ cluster }, LOCAL), deleteData);
}

export const containerFamily: Family = {
  hazards: { deleteData },
  programs: {
    'docker podman nerdctl finch': onEngine(docker),
    'docker-compose podman-compose': onEngine(compose),
    vagrant: subcommands({
      ssh: runsOnServer('-c= --command='),
      destroy: deleteData,
      'snapshot delete|restore': deleteData,
    }),
    minikube: subcommands({
      kubectl: (context, words) =>
        context.spawn([
          literal('kubectl'),
          literal('--context=minikube'),
          ...words.filter(({ text }) => text !== '--'),
        ]),
      delete: deletesLocalCluster('-p --profile =minikube'),
      'docker-env|podman-env': inert,
      ssh: runsOnServer('--command='),
    }),
    'colima limactl multipass orb lxc incus': subcommands({
      'delete|purge|prune': deleteData,
      'exec|shell': exec,
      ssh: runsOnServer('--command='),
    }),
    crictl: subcommands({ exec }),
    'ddev devcontainer': subcommands({
      exec: program({
        options: { other: '-s= --service= -d= --dir= --workspace-folder= --config= --container-id= --remote-env=' },
        stopAtOperand: true,
        exactNames: true,
        run: (context, { operands }) => runRemotely(context, {}, (remote) => runInShell(remote, operands)),
      }),
    }),
    'docker-machine': subcommands({ rm: deleteData, env: inert, ssh: exec }),
    kind: subcommands({ delete: deletesLocalCluster('-n --name =kind') }),
    k3d: subcommands({ 'cluster delete|rm': deletesLocalCluster('1 =k3s-default') }),
    virsh: subcommands({ 'undefine|vol-delete|vol-wipe|pool-delete|snapshot-delete|snapshot-revert': deleteData }),
    VBoxManage: subcommands({ unregistervm: withFlag('--delete --delete-all', deleteData) }),
  },
};
