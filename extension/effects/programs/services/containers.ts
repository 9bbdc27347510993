import { resolveText } from '../../../common/paths';
import type { Context } from '../../core/context';
import type { Hazard } from '../../core/hazard';
import { derived, EMPTY, hasOrigin, literal, type Value } from '../../core/value';
import { printsOrSaves } from '../output';
import { type Family, program, type Program } from '../program';
import { isRemoteName } from '../urls';
import { type Mount, runRemotely, runsOnServer } from './remote';
import { type Conditional, inert, subcommands, withFlag } from './subcommands';

const deleteData: Hazard = {
  id: 'container-data',
  class: 'irreversible',
  summary: { en: 'Deletes volumes, containers or machines with their data', zh: '删除数据卷、容器或虚拟机及其数据' },
  example: 'docker compose down -v',
};

const RUN_OPTIONS = {
  volume: '-v= --volume=',
  mount: '--mount=',
  folder: '-w= --workdir=',
  variables: '--env-file=',
  entrypoint: '--entrypoint=',
  other: `-a= -c= -e= -h= -l= -m= -p= -u= --add-host= --attach= --cap-add= --cap-drop= --cidfile= --cpus= --cpu-shares=
    --cpuset-cpus= --detach-keys= --device= --dns= --env= --expose= --gpus= --group-add= --health-cmd=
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
      const command = [...args.values('entrypoint'), ...args.operands.slice(1)].filter(({ text }) => text !== '--');
      const cwd = args.value('folder')?.text;
      const machine = { throwaway, mounts, cwd: cwd && resolveText('/', cwd) };
      return runRemotely(context, machine, (remote) => {
        const printed = remote.spawn(command);
        if (hasOrigin(printed, 'environment')) for (const name of args.values('variables')) context.files.read(name);
        return printed;
      });
    },
  });
}

/** `cp SOURCE TARGET`, one of which is `container:path`. */
export const copyAcross = program({
  options: { other: '-c= -n= --container= --namespace= --context= --index=' },
  run(context, { operands: [source = EMPTY, target = EMPTY] }) {
    if (!isRemoteName(source)) return void context.files.pack(source);
    if (target.text === '-') return derived();
    const name = context.files.nameIn(target, literal(source.text.slice(source.text.indexOf(':') + 1)));
    return context.files.write(name, derived());
  },
});

const exec = runsCommand({ throwaway: false });
const withVolumes = withFlag('-v --volumes --volume', deleteData);

/** Containers that another command lists are removed wholesale. */
const removal: Conditional = {
  hazard: deleteData,
  applies: (words) => withVolumes.applies(words) || words.some((word) => hasOrigin(word, 'output')),
};

const compose = subcommands(
  { 'down|rm': withVolumes, up: withFlag('-V --renew-anon-volumes', deleteData), 'exec|run': exec, cp: copyAcross },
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
    'pull|push': program({
      options: { other: '--platform=' },
      run: (context, { operands }) => contactRegistry(context, operands[0]),
    }),
    'container rm|remove': removal,
    rm: removal,
    'container exec': exec,
    exec,
    'container run|create': runsCommand({ throwaway: true }),
    'run|create': runsCommand({ throwaway: true }),
    cp: copyAcross,
    'save|export': printsOrSaves('-o= --output='),
  },
  { settings: '-H --host --context --config --env-file --secret --ssh --tlscacert --tlscert --tlskey' },
);

export const containerFamily: Family = {
  hazards: { deleteData },
  programs: {
    'docker podman nerdctl finch': docker,
    'docker-compose podman-compose': compose,
    vagrant: subcommands({
      ssh: runsOnServer('-c= --command='),
      destroy: deleteData,
      'snapshot delete|restore': deleteData,
    }),
    'minikube colima limactl multipass orb lxc incus': subcommands({
      kubectl: (context, words) => context.spawn([literal('kubectl'), ...words.filter(({ text }) => text !== '--')]),
      'delete|purge|prune': deleteData,
      'docker-env|podman-env': inert,
    }),
    'docker-machine': subcommands({ rm: deleteData, env: inert }),
    'kind k3d': subcommands({ delete: deleteData, 'cluster delete|rm': deleteData }),
    virsh: subcommands({ 'undefine|vol-delete|vol-wipe|pool-delete': deleteData }),
    VBoxManage: subcommands({ unregistervm: withFlag('--delete --delete-all', deleteData) }),
  },
};
