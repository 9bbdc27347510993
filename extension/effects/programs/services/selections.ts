import { EMPTY, literal, UNKNOWN, type Value, withText } from '../../core/value';
import type { Family, Program } from '../program';
import { alsoReports } from './subcommands';
import { likelyOperands, optionValues, selectionKey } from './targets';

/** A subcommand that makes its operand, or what `pick` finds, the target of later commands. */
function selects(
  setting: string,
  pick = (words: readonly Value[]): Value | undefined => likelyOperands(words)[0],
): Program {
  return (context, words) => {
    const name = pick(words);
    if (name) context.trace.selections.set(selectionKey(context, setting), name);
    return EMPTY;
  };
}

const option = (flags: string) => (words: readonly Value[]) => optionValues(words, flags.split(' ')).at(-1);

/** `-` goes back to the one before, which the guard may not have seen. */
const operandOrPrevious = (words: readonly Value[]): Value | undefined =>
  words[0]?.text === '-' ? literal(UNKNOWN) : likelyOperands(words)[0];

function newLocalCluster(prefix: string, pick: (words: readonly Value[]) => Value | undefined, usual: string): Program {
  return selects('kube', (words) => {
    const name = pick(words) ?? literal(usual);
    return withText(name, `${prefix}-${name.text}`);
  });
}

/** Another program has written a context of its own naming into the kubeconfig. */
const fetchesContext = (pick?: (words: readonly Value[]) => Value | undefined): Program =>
  selects('kube', (words) => {
    const name = (pick ?? operandOrPrevious)(words) ?? literal(UNKNOWN);
    return withText(name, `of ${name.text}`);
  });

/**
 * The commands that choose where later ones go. The choice is kept for the session, so that a prompt can name it and a
 * grant for the earlier choice does not carry over.
 */
export const selectionFamily: Family = {
  programs: {},
  alongside: {
    'kubectl oc': alsoReports({
      'config use-context|use': selects('kube'),
      'config set-context': selects('namespace', option('--namespace -n')),
      ctx: selects('kube', operandOrPrevious),
      'ns|project': selects('namespace', operandOrPrevious),
    }),
    kubectx: selects('kube', operandOrPrevious),
    kubens: selects('namespace', operandOrPrevious),
    kind: alsoReports({ 'create cluster': newLocalCluster('kind', option('--name -n'), 'kind') }),
    k3d: alsoReports({ 'cluster create': newLocalCluster('k3d', operandOrPrevious, 'k3s-default') }),
    minikube: alsoReports({ start: selects('kube', () => literal('minikube')) }),
    aws: alsoReports({ 'eks update-kubeconfig': fetchesContext(option('--name')) }),
    doctl: alsoReports({ 'kubernetes|k8s cluster kubeconfig save': fetchesContext() }),
    gcloud: alsoReports({
      'config set project': selects('gcloud'),
      'config configurations activate': selects('gcloud'),
      'container clusters get-credentials': fetchesContext(),
    }),
    az: alsoReports({
      'account set': selects('az', option('-s --subscription -n --name')),
      'aks get-credentials': fetchesContext(option('-n --name')),
    }),
    docker: alsoReports({ 'context use': selects('docker') }),
    'terraform tofu': alsoReports({ 'workspace select|new': selects('terraform.') }),
    pulumi: alsoReports({ 'stack select|init': selects('pulumi.') }),
    firebase: alsoReports({ use: selects('firebase.') }),
    railway: alsoReports({ environment: selects('railway.'), link: selects('railway.', option('-e --environment')) }),
    supabase: alsoReports({ link: selects('supabase.', option('--project-ref')) }),
  },
};
