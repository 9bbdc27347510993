import type { Context } from '../../core/context';
import { derived, EMPTY, isKnown, literal, unknown, type Value } from '../../core/value';
import { changesNothing } from '../dry-run';
import { writeOrPrint } from '../output';
import { type Family, program, type Program } from '../program';
import { runUnlisted } from '../unlisted';
import { isUrl } from '../urls';
import { CHANGES } from './clouds';
import { productionHazards } from './production-hazards';
import { runsOnServer } from './remote';
import { cloudDelete, uploadsTo } from './storage';
import { alsoReports, on, subcommands, withoutFlag, withWord } from './subcommands';
import { hostedTarget, optionValues } from './targets';
import { judgeRequest } from './web-apis';
import { upload } from './words';

const { applyInfrastructure, change, changeCloud, deploy, merge, publishImage } = productionHazards;

const STORAGE_HOST = 'blob.core.windows.net';
const DOWNLOAD = unknown({ kind: 'download' });

function isTurnedOff(words: readonly Value[], flag: string): boolean {
  return optionValues(words, [flag]).some(({ text }) => /^false$/i.test(text));
}

const download = program({
  options: { file: '-f= --file= --dest=' },
  exactNames: true,
  run(context, args) {
    const name = args.value('file');
    if (name && (context.files.isFolder(name) || isTurnedOff(args.words, '--overwrite'))) return EMPTY;
    return changesNothing(args.words, '-h') ? EMPTY : writeOrPrint(context, name, DOWNLOAD);
  },
});

const downloadBatch = program({
  options: { folder: '-d= --destination=', overwrite: '--overwrite' },
  exactNames: true,
  run(context, args) {
    if (!args.has('overwrite') || isTurnedOff(args.words, '--overwrite') || changesNothing(args.words, '-h')) return;
    for (const folder of args.values('folder')) context.mayOverwrite(folder);
  },
});

const sendsSource = uploadsTo(STORAGE_HOST, '-s= --source=');

/** Unless told not to, it deletes the blobs that the local folder lacks. */
const syncsBlobs: Program = (context, words) => {
  if (changesNothing(words, '-h')) return EMPTY;
  context.hazard(isTurnedOff(words, '--delete-destination') ? change : cloudDelete);
  return sendsSource(context, words);
};

/** Either side is a URL or a local name. */
const copies: Program = (context, words) => {
  const [source] = optionValues(words, ['-s', '--source', '--source-local-path']);
  const [target] = optionValues(words, ['-d', '--destination', '--destination-local-path']);
  if (source && isKnown(source) && !isUrl(source)) {
    context.connect(target ?? literal(STORAGE_HOST), { body: context.files.pack(source) });
  } else if (target && !isUrl(target)) {
    context.mayOverwrite(target);
  }
  return derived();
};

function bodyOf(context: Context, body: Value = EMPTY): Value {
  return body.text[0] === '@' ? upload(context, literal(body.text.slice(1))) : body;
}

const rest = program({
  options: { method: '-m= --method=', url: '-u= --url= --uri=', body: '-b= --body=', output: '--output-file=' },
  exactNames: true,
  run(context, args) {
    const given = args.value('url');
    if (!given) return EMPTY;
    const url = given.text[0] === '/' ? literal(`https://management.azure.com${given.text}`) : given;
    const method = args.value('method') ?? literal('GET');
    const body = bodyOf(context, args.value('body'));
    if (/^(put|patch)$/i.test(method.text)) context.hazard(changeCloud);
    else judgeRequest(context, method, url, body);
    return writeOrPrint(context, args.value('output'), context.connect(url, { body }));
  },
});

const reportsChange = alsoReports({ '': change });

/** The guard sees only the script that is given in the call, so running any counts as a change. */
function invokes(command: string): Program {
  const run = runsOnServer(command);
  return (context, words) => {
    reportsChange(context, words);
    return run(context, words);
  };
}

const az = subcommands(
  {
    'storage blob|file upload|upload-batch': uploadsTo(STORAGE_HOST, '-f= --file= -s= --source='),
    'storage fs file|directory upload': sendsSource,
    'storage blob|file download': download,
    'storage blob|file download-batch': downloadBatch,
    'storage blob sync': syncsBlobs,
    'storage copy': copies,
    rest,
    '... list|list-*|show|show-*|restore-status|exists|wait|validate|what-if': runUnlisted,
    '... delete|delete-batch|delete-instances|purge|reimage': cloudDelete,
    'storage remove': cloudDelete,
    'storage message clear': cloudDelete,
    'container|containerapp exec': runsOnServer('--exec-command= --command='),
    'vm|vmss run-command invoke': invokes('--scripts='),
    'aks command invoke': invokes('-c= --command='),
    'account lock|management-group ... create|update|add|remove': changeCloud,
    'account|config|configure|cloud|extension|login|upgrade|bicep|devops|boards|find': runUnlisted,
    'repos pr update': on(
      { pullRequest: '--id' },
      {
        hazard: merge,
        applies: (words) => words.some(({ text }) => /^(--status=)?completed$|^--auto-complete/.test(text)),
      },
    ),
    'repos pr': runUnlisted,
    // In complete mode, whatever the template lacks is deleted. `-w` only previews.
    'deployment|stack ... create': [
      withoutFlag('-w', withWord(/^(--mode=)?complete$/i, cloudDelete)),
      withoutFlag('-w', applyInfrastructure),
    ],
    'deployment ... create': runUnlisted,
    '... deploy|up|config-zip|swap': deploy,
    'acr build|import': on({ registry: '-r --registry' }, withoutFlag('--no-push', publishImage)),
    '... create-remote-connection': runUnlisted,
    '... invoke|invoke-*|run|create-run|submit|execute|cancel|sync|untag|insert|replace|merge': change,
    [`... ${CHANGES}|set|add|remove|upgrade|deallocate|renew|assign|regenerate|rotate|redeploy|generalize|move|migrate|rename|revert|recover|approve|reject|grant|admin-consent|bind|unbind|pause|resume|suspend|clear|register|unregister|open-port|auto-shutdown`]:
      changeCloud,
    '... create-*|update-*|delete-*|set-*|add-*|remove-*|enable-*|disable-*|reset-*|renew-*|regenerate-*|rotate-*|grant-*|revoke-*|restore-*|stop-*|force-reboot|*failover*|fail-over|geo-restore|georestore|install-patches':
      changeCloud,
  },
  {
    settings: '-n --name -g --resource-group --subscription --query --ssh-key-values',
    dryRun: '--what-if',
    target: hostedTarget({
      account: '--subscription @az',
      project: '-g --resource-group',
      resource: '-n --name --vault-name',
      environment: '--target-slot --slot',
    }),
  },
);

export const azureFamily: Family = { programs: { az } };
