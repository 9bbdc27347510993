import { joinTargets } from '../../core/target';
import { derived, type Value } from '../../core/value';
import { type Family, program, type Program } from '../program';
import { runUnlisted } from '../unlisted';
import { productionHazards } from './production-hazards';
import { runsOnServer } from './remote';
import { aimed, alsoReports, on, subcommands, withFlag, withoutWord, withWord } from './subcommands';
import { hostedTarget, LOCAL, optionValues, REMOTE, targetFrom, type TargetReader } from './targets';

const { applyInfrastructure } = productionHazards;

const ANSIBLE_DRY_RUNS = '-C -CD -DC --check --syntax-check --list-hosts --list-tasks --list-tags --version';
const LOOKING_MODULE = /(^|\.)(ping|setup|gather_facts|debug|stat|slurp|find|fetch|assert|win_ping|\w+_(info|facts))$/;
const SHELL_MODULE = /(^|\.)(command|shell|raw)$/;

function inventoryTarget(hosts: string): TargetReader {
  const read = targetFrom({ resource: hosts, settings: '-i --inventory $ANSIBLE_INVENTORY', hint: '-e --extra-vars' });
  return (context, words) => {
    const spelled = read(context, words);
    const isLocal =
      optionValues(words, ['-c', '--connection']).some(({ text }) => text === 'local') ||
      spelled.parts.some(({ name }) => /^(localhost|127\.0\.0\.1),?$/.test(name));
    return joinTargets(spelled, isLocal ? LOCAL : REMOTE);
  };
}

function moduleOf(words: readonly Value[]): string {
  return optionValues(words, ['-m', '--module-name'])[0]?.text ?? 'command';
}

const followsCommand = runsOnServer('-a= --args=');
const ansible: Program = subcommands(
  {
    '': {
      hazard: applyInfrastructure,
      applies: (words) => ![LOOKING_MODULE, SHELL_MODULE].some((it) => it.test(moduleOf(words))),
    },
  },
  { target: inventoryTarget('1'), dryRun: ANSIBLE_DRY_RUNS, otherwise: followsCommand },
);

const playbook = subcommands(
  { '': on({ task: '1' }, applyInfrastructure) },
  { target: inventoryTarget('-l --limit'), dryRun: ANSIBLE_DRY_RUNS },
);

/** It runs a repository's playbook on this machine. Its `-C` names a branch, and is no dry run. */
const pull = program({
  options: {
    folder: '-d= --directory=',
    purge: '--purge',
    clean: '--clean',
    check: '--check --list-hosts',
    help: '-h --help --version',
    other: '-C= -M= -T= -U= -c= -e= -i= -l= -m= -s= -t= -u=',
  },
  run(context, args) {
    if (args.has('help')) return derived();
    const folder = args.value('folder');
    if (folder && args.has('clean')) context.mayOverwrite(folder);
    if (folder && args.has('purge')) context.files.remove(folder, { recursive: true });
    const target = targetFrom({ repository: '-U --url', branch: '-C --checkout' }, REMOTE);
    if (!args.has('check')) context.aimedAt(() => target(context, args.words)).hazard(applyInfrastructure);
    return runUnlisted(context, args.words);
  },
});

/** The programs that configure servers. */
export const configurationFamily: Family = {
  alongside: {
    systemctl: alsoReports(
      { 'restart|reload|start|stop|enable|disable': withFlag('-H= --host=', productionHazards.change) },
      { settings: '-H --host', target: targetFrom({ host: '-H --host' }) },
    ),
  },
  programs: {
    ansible,
    'ansible-playbook': playbook,
    'ansible-pull': pull,
    'ansible-navigator': subcommands({ run: playbook }),
    'salt salt-ssh': subcommands(
      {
        '': withoutWord(
          /^test=true$/i,
          withWord(
            /^(state\.(apply|highstate|sls)|cmd\.\w+|service\.(restart|stop|reload)|pkg\.(install|upgrade|remove)|system\.reboot)$/,
            applyInfrastructure,
          ),
        ),
      },
      { target: hostedTarget({ resource: '1' }) },
    ),
    bolt: subcommands(
      { apply: applyInfrastructure, 'plan|task|script run': applyInfrastructure },
      { target: hostedTarget({ resource: '-t --targets' }), dryRun: '--noop' },
    ),
    knife: subcommands(
      {
        'upload|bootstrap|ssh|winrm': applyInfrastructure,
        '* upload': applyInfrastructure,
        '* from file': applyInfrastructure,
      },
      { target: hostedTarget({ environment: '-E --environment' }) },
    ),
    chef: subcommands({ 'push|push-archive': on(hostedTarget({ environment: '1' }), applyInfrastructure) }),
    'chef-client chef-solo chef-apply chef-run cinc-client': subcommands(
      { '': applyInfrastructure },
      { target: hostedTarget({ environment: '-E --environment', folder: '.' }), dryRun: '-W --why-run -v --version' },
    ),
    puppet: subcommands(
      {
        apply: applyInfrastructure,
        agent: withFlag('-t --test -o --onetime', applyInfrastructure),
        'code deploy': applyInfrastructure,
        'job|task|plan run': applyInfrastructure,
      },
      { target: hostedTarget({ environment: '-E --environment', folder: '.' }), dryRun: '--noop' },
    ),
    packer: subcommands(
      {
        build: withoutWord(
          /^(--?only=)?(docker|virtualbox|qemu|vagrant|vmware)[\w-]*\.(?!pkr|json)/,
          applyInfrastructure,
        ),
      },
      { target: hostedTarget({ settings: '-var-file', folder: '.' }) },
    ),
    pyinfra: subcommands(
      { '@local|@docker*': runUnlisted, '* fact|debug-inventory': runUnlisted, '*': applyInfrastructure },
      { target: hostedTarget({ resource: '1' }), dryRun: '--dry' },
    ),
    'colmena nixops morph': subcommands(
      { 'apply|deploy': withoutWord(/^(build|dry-activate)$/, applyInfrastructure) },
      { target: hostedTarget({ resource: '--on -d', folder: '.' }) },
    ),
    'nixos-rebuild': aimed(
      { host: '--target-host' },
      subcommands({ 'switch|boot|test': withWord(/^--target-host/, applyInfrastructure) }),
    ),
    dnscontrol: subcommands(
      { push: applyInfrastructure },
      { target: hostedTarget({ resource: '--domains', folder: '.' }) },
    ),
    'octodns-sync': subcommands(
      { '': withWord(/^--doit$/, applyInfrastructure) },
      { target: hostedTarget({ settings: '--config-file' }) },
    ),
  },
};
