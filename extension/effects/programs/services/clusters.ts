import type { Context } from '../../core/context';
import type { Hazard } from '../../core/hazard';
import { joinTargets, type Target } from '../../core/target';
import { literal, type Value } from '../../core/value';
import { type Family, program, type Program } from '../program';
import { withSideEffects } from '../side-effects';
import { runUnlisted } from '../unlisted';
import { copyAcross } from './containers';
import { productionHazards } from './production-hazards';
import { pushesLastImage } from './publishers';
import { runRemotely } from './remote';
import { type Action, aimed, on, subcommands, withFlag, withoutFlag } from './subcommands';
import { hostedTarget, likelyOperands, named, targetFrom } from './targets';

const { applyInfrastructure, changeCluster, deploy } = productionHazards;

const deleteResources: Hazard = {
  id: 'cluster-delete',
  class: 'irreversible',
  summary: { en: 'Deletes resources from a cluster', zh: '删除集群中的资源' },
  doing: 'deleting from a cluster',
  example: 'kubectl delete namespace staging',
};

const CONNECTION = `-n --namespace --context --kube-context --kubeconfig --cluster --user -s --server --token --as
  --certificate-authority --client-certificate --client-key --as-group --as-uid --request-timeout --cache-dir
  --tls-server-name --kube-apiserver --kube-token --kube-ca-file`;

const spelledTarget = hostedTarget({
  context: '--context --kube-context --kubeconfig-context $HELM_KUBECONTEXT @kube',
  host: '--server --kube-apiserver',
  cluster: '--cluster',
  namespace: '-n --namespace $HELM_NAMESPACE @namespace',
  environment: '--environment --profile',
  settings: '--kubeconfig $KUBECONFIG',
});

/** Without `--context`, the kubeconfig chooses the cluster. The guard does not read it, so it may be any. */
function clusterOf(context: Context, words: readonly Value[]): Target {
  const spelled = spelledTarget(context, words);
  const hints = targetFrom({ hint: '-f --filename -k --kustomize --values' })(context, words);
  const isNamed = spelled.parts.some(({ kind }) => kind === 'context' || kind === 'host');
  return joinTargets(named('context', isNamed ? undefined : '.'), spelled, hints);
}

function onCluster(actions: Record<string, Action>, dryRun = ''): Program {
  return subcommands(actions, { settings: CONNECTION, target: clusterOf, dryRun });
}

const NAMES = { hint: '*' };

const exec = program({
  options: { other: `-c= --container= ${CONNECTION.replace(/\S+/g, '$&=')}` },
  exactNames: true,
  run(outer, { operands, separatorIndex = 1 }) {
    const context = outer.aimedAt(() => named('hint', operands[0]));
    const isFromImage = context.state.run?.words.slice(1).some((word) => word.startsWith('--image')) === true;
    return runRemotely(context, { isFromImage }, (remote) => remote.spawn(operands.slice(separatorIndex)));
  },
});

const startsPod = subcommands({ '': withoutFlag('--rm', changeCluster) }, { otherwise: exec });

const kubectl = onCluster(
  {
    'delete|drain': on(NAMES, deleteResources),
    'apply view-last-applied': runUnlisted,
    'replace|apply': withFlag('--force --prune', deleteResources),
    'create token': runUnlisted,
    'apply|create|replace|patch|edit|set|scale|autoscale|expose|label|annotate|taint|cordon|uncordon|new-app|start-build':
      on(NAMES, changeCluster),
    'rollout restart|undo|pause|resume|latest': on(NAMES, changeCluster),
    'argo rollouts promote|abort|retry|undo|restart|set': on(NAMES, changeCluster),
    'certificate approve|deny': changeCluster,
    'auth reconcile': changeCluster,
    run: startsPod,
    'exec|rsh': exec,
    debug: subcommands({ '': withFlag('--copy-to=', changeCluster) }, { otherwise: exec }),
    cp: copyAcross,
  },
  '--local --list',
);

const changesRelease = on(
  (_, words) => named('app', likelyOperands(words.filter(({ text }) => text !== '-i'))[0]),
  changeCluster,
);

const helm = onCluster({
  'plugin|repo': runUnlisted,
  template: withSideEffects({ builds: '--output-dir' }),
  'uninstall|delete|del|un': on(NAMES, deleteResources),
  'install|upgrade|rollback': changesRelease,
  'secrets install|upgrade': changesRelease,
});

/** A distribution's own `kubectl` talks to the cluster on this machine. */
function ownKubectl(name: string): Program {
  return (context, words) => context.spawn([literal('kubectl'), literal(`--context=${name}`), ...words]);
}

export const clusterFamily: Family = {
  hazards: { deleteResources },
  programs: {
    'kubectl oc kubecolor': kubectl,
    microk8s: subcommands({ kubectl: ownKubectl('microk8s'), reset: deleteResources }),
    'k3s k0s': subcommands({ kubectl, reset: deleteResources }),
    helm: subcommands({ 'push|cm-push': pushesLastImage }, { otherwise: helm }),
    helmfile: aimed(
      { environment: '-e' },
      onCluster({ 'destroy|delete': deleteResources, 'apply|sync': changeCluster }),
    ),
    'skaffold devspace garden werf': onCluster({
      'delete|purge|dismiss': deleteResources,
      'run|deploy|apply|converge': changeCluster,
    }),
    // Tilt refuses a cluster that is not local, unless its own file allows it.
    tilt: onCluster({ down: deleteResources }),
    flux: onCluster(
      {
        'delete|uninstall': deleteResources,
        'bootstrap|install|create|reconcile|suspend|resume': on(NAMES, changeCluster),
      },
      '--export',
    ),
    'istioctl cilium': onCluster({ uninstall: deleteResources, 'install|upgrade': changeCluster }),
    'kapp tk timoni kn': onCluster(
      {
        '... delete|prune': deleteResources,
        'deploy|apply': changeCluster,
        'service create|update|apply': on(NAMES, changeCluster),
      },
      '--diff-run',
    ),
    eksctl: subcommands(
      { delete: deleteResources, 'create|upgrade|update|scale|drain': applyInfrastructure },
      {
        target: hostedTarget({
          cluster: '--cluster --name -n',
          account: '-p --profile $AWS_PROFILE',
          settings: '-f --config-file',
        }),
      },
    ),
    kops: subcommands(
      { delete: deleteResources, 'create|update|upgrade|rolling-update': withFlag('-y --yes', applyInfrastructure) },
      { target: hostedTarget({ cluster: '--name $KOPS_CLUSTER_NAME' }) },
    ),
    argocd: subcommands(
      {
        '... delete': on({ resource: '*' }, deleteResources),
        'app|appset sync|rollback|create|set|unset|patch': on({ app: '1' }, deploy),
        'app actions run': on({ app: '1' }, deploy),
      },
      { target: hostedTarget({ host: '--server $ARGOCD_SERVER' }) },
    ),
    velero: onCluster({ '... delete': deleteResources, 'restore create': changeCluster, install: changeCluster }),
    'kubeadm talosctl': subcommands(
      {
        reset: deleteResources,
        'apply-config|upgrade-k8s|reboot|shutdown|bootstrap': changeCluster,
        'upgrade plan|diff': runUnlisted,
        upgrade: changeCluster,
      },
      { target: hostedTarget({ host: '-n --nodes' }) },
    ),
    nomad: subcommands(
      {
        '... stop': withFlag('-purge', deleteResources),
        'volume delete': deleteResources,
        'run|stop': on({ resource: '1' }, deploy),
        'job run|stop|restart|revert|scale|promote': on({ resource: '1' }, deploy),
      },
      { target: hostedTarget({ host: '-address $NOMAD_ADDR', namespace: '-namespace' }), dryRun: '-output' },
    ),
  },
};
