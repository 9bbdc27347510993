import type { Hazard } from '../../core/hazard';
import { derived } from '../../core/value';
import { type Family, program } from '../program';
import { copyAcross } from './containers';
import { runRemotely } from './remote';
import { subcommands, withFlag } from './subcommands';
import { showsSignIn } from './words';

const deleteResources: Hazard = {
  id: 'cluster-delete',
  class: 'irreversible',
  summary: { en: 'Deletes resources from a cluster', zh: '删除集群中的资源' },
  example: 'kubectl delete namespace staging',
};

const CONNECTION = `-n --namespace --context --kube-context --kubeconfig --cluster --user -s --server --token --as
  --certificate-authority --client-certificate --client-key`;

const exec = program({
  options: { other: `-c= --container= ${CONNECTION.replace(/\S+/g, '$&=')}` },
  exactNames: true,
  run(context, { operands, separatorIndex = 1 }) {
    return runRemotely(context, {}, (remote) => remote.spawn(operands.slice(separatorIndex)));
  },
});

const kubectl = subcommands(
  {
    'delete|drain': deleteResources,
    replace: withFlag('--force', deleteResources),
    apply: withFlag('--prune', deleteResources),
    'exec|rsh|run|debug': exec,
    cp: copyAcross,
    'config view': (context, words) =>
      words.some(({ text }) => /^--(raw|flatten)/.test(text)) ? showsSignIn('.kube/config')(context, words) : derived(),
  },
  { settings: CONNECTION },
);

export const clusterFamily: Family = {
  hazards: { deleteResources },
  programs: {
    'kubectl oc kubecolor': kubectl,
    'microk8s k3s': subcommands({ kubectl, reset: deleteResources }),
    helm: subcommands({ 'uninstall|delete|del|un': deleteResources }, { settings: CONNECTION }),
    'helmfile skaffold tilt': subcommands({ 'destroy|delete|down': deleteResources }),
    'eksctl kops flux istioctl': subcommands({ 'delete|uninstall': deleteResources }),
    'argocd velero': subcommands({ '... delete': deleteResources }),
    'kubeadm talosctl': subcommands({ reset: deleteResources }),
    nomad: subcommands({ '... stop': withFlag('-purge', deleteResources), 'volume delete': deleteResources }),
  },
};
