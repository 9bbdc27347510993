import { mapValues } from 'es-toolkit';
import type { Hazard } from '../../core/hazard';
import type { Family } from '../program';
import { type Action, alsoReports, on, withFlag, withoutFlag } from './subcommands';
import { named, targetFrom } from './targets';

export const secretDelete: Hazard = {
  id: 'secret-delete',
  class: 'irreversible',
  summary: {
    en: 'Deletes or replaces an entry of a password manager or secret store',
    zh: '删除或替换密码管理器或密钥存储中的条目',
  },
  doing: 'deleting stored secrets',
  example: 'pass rm -f work/mail',
};

/** In `pass rm -r work`, the entry follows a flag, so every word that is no option names the target. */
const deletes = on((_, words) => named('resource', ...words.filter(({ text }) => text[0] !== '-')), secretDelete);

/** The keys are paths of words, as for `subcommands`. */
const STORES: Record<string, Record<string, Action>> = {
  'pass gopass': {
    'rm|remove|delete': deletes,
    'insert|add|mv|rename|move|cp|copy': withFlag('-f --force', deletes),
    generate: withFlag('-f --force -i --in-place', deletes),
  },
  lpass: { rm: deletes, 'share rm': deletes },
  'keepassxc-cli': { 'rm|rmdir|attachment-rm': deletes },
  'secret-tool': { clear: deletes },
  keyring: { del: deletes },
  security: { 'delete-*': deletes },
  op: { 'item|document|vault delete|remove|rm': withoutFlag('--archive', deletes) },
  'bw bws rbw': { 'delete|remove|rm': deletes, 'secret|project delete': deletes },
  'doppler infisical': {
    'secrets|configs|environments|projects|folders delete': deletes,
    'secrets folders delete': deletes,
  },
  'chamber berglas credstash akeyless': { 'delete|delete-item|delete-items': deletes },
  'aws-vault': { 'remove|rm': withoutFlag('-s --sessions-only', deletes) },
  'remove-secret remove-azkeyvaultsecret remove-secsecret': { '': deletes },
};

const SETTINGS = {
  dryRun: '-WhatIf',
  target: targetFrom({
    account: '--account --vault',
    project: '--project --projectId $DOPPLER_PROJECT',
    environment: '--config --env $DOPPLER_CONFIG',
  }),
};

export const secretDeleteFamily: Family = {
  hazards: { secretDelete },
  programs: {},
  alongside: mapValues(STORES, (actions) => alsoReports(actions, SETTINGS)),
};
