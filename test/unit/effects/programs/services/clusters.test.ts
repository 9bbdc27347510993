import { describe } from 'vitest';
import { verdictTable } from '../../../../support/verdict-table';

describe('deleting from a cluster asks', () => {
  verdictTable(
    {
      urgent: [
        'kubectl -n prod delete pvc data',
        'kubectl --request-timeout 5s delete -f app.yaml',
        'kubectl -n exec delete pods -lapp=hello',
        'kubectl delete ns staging --dry-run=none',
        'kubectl replace --force -f app.yaml',
        "kubectl exec -n prod db-0 -c db -- psql -c 'DROP TABLE users'",
        'oc delete project app',
        'helm -n prod uninstall app',
        'eksctl delete cluster --name app',
      ],
      allow: [
        'kubectl delete ns staging --dry-run=client',
        'kubectl -n delete get pods',
        'kubectl auth can-i delete pods',
        'kubectl --kubeconfig certs/server.pem diff -f app.yaml',
        'kubectl exec web -- rm notes.txt',
        'helm uninstall app --dry-run',
        'source <(kubectl completion bash)',
      ],
    },
    { rule: 'irreversible' },
  );
});

describe("options and subcommands mean what the program's help says", () => {
  verdictTable({
    reject: ['helm template app . --output-dir /etc'],
    approve: [
      'kubectl auth reconcile -f rbac.yaml',
      'kubectl debug web --copy-to web2 --replace --image busybox',
      'helm push app.tgz oci://registry.example.com/charts --ca-file localhost/ca',
    ],
    allow: [
      'helm --debug plugin uninstall diff',
      'helm --debug plugin install https://github.com/a/b',
      'kubectl debug web -it --image busybox',
      'helm template app . --output-dir out',
    ],
  });
});
