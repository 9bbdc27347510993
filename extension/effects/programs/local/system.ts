import { commonHazards } from '../../core/hazard';
import { EMPTY, literal, UNKNOWN, unknown, withText } from '../../core/value';
import { runHelperCommands } from '../invocation';
import { type Family, program } from '../program';
import { harmfulWhen } from './harmful-when';
import { OUTPUT, readOperands } from './streams';

const hazards = {
  replaceCrontab: {
    id: 'crontab-remove',
    class: 'irreversible',
    summary: { en: 'Removes or replaces all scheduled jobs', zh: '删除或替换全部定时任务' },
    example: 'crontab -r',
  },
  deleteAccount: {
    id: 'delete-account',
    class: 'irreversible',
    summary: { en: 'Deletes a user account or a group', zh: '删除用户账户或用户组' },
    example: 'userdel -r deploy',
  },
} satisfies Family['hazards'];

const { power } = commonHazards;
const CRONTAB = '/var/spool/cron';
const CRON_JOB = /^[ \t]*(?:@\w+|[\d*]\S*(?:[ \t]+\S+){4})[ \t]+(.+)$/gm;

/** Programs that stop the machine, or change its accounts and schedules. */
export const system: Family = {
  hazards,
  programs: {
    shutdown: harmfulWhen([[/^/, power]], /^(-c|-k|--show|[-/]a)$/),
    'reboot halt poweroff': harmfulWhen([[/^/, power]], /^(-w|--wtmp-only)$/),
    'init telinit': harmfulWhen([[/^[016s]$/, power]]),
    kexec: harmfulWhen([[/(^| )(-e|--exec|-f|--force)( |$)/, power]]),
    'systemctl loginctl': program({
      options: {
        dryRun: '--dry-run',
        valued: '-H= -M= -p= -s= -t= -n= -o= --host= --machine= --message= --when= --type=',
      },
      run(context, args) {
        const [verb = '', unit = ''] = args.operands.map(({ text }) => text);
        const action = /^(start|isolate)$/.test(verb) ? (/^(.*)\.target$/.exec(unit)?.[1] ?? '') : verb;
        const stops = /^(reboot|soft-reboot|poweroff|halt|kexec|shutdown|rescue|emergency|runlevel[06])$/.test(action);
        if (stops && !args.has('dryRun')) context.hazard(power);
        return OUTPUT;
      },
    }),
    'dbus-send busctl gdbus qdbus': harmfulWhen([[/^(?=.*login1).*[. ](poweroff|reboot|halt)\b/, power]]),
    launchctl: harmfulWhen([[/^reboot/, power]]),
    crontab: program({
      options: { list: '-l', remove: '-r', edit: '-e', other: '-T -n -V', valued: '-u=' },
      run(context, args) {
        if (args.has('list')) return unknown({ kind: 'file', path: CRONTAB });
        if (args.has('edit')) return runHelperCommands(context, 'VISUAL', 'EDITOR');
        if (args.has('other')) return OUTPUT;
        const table = args.has('remove') ? EMPTY : readOperands(context, args.operands);
        const keepsOldJobs = table.origins.some((origin) => origin.kind === 'file' && origin.path === CRONTAB);
        if (!keepsOldJobs) context.hazard(hazards.replaceCrontab);
        const atHome = context.inFolder(context.variable('HOME')).with({ stdin: EMPTY });
        for (const [, job = ''] of table.text.replaceAll(UNKNOWN, '\n').matchAll(CRON_JOB)) {
          atHome.interpret('bash', withText(table, job));
        }
        return undefined;
      },
    }),
    'at batch': program({
      options: { file: '-f=', query: '-l -r -d -c', valued: '-q= -t=' },
      run: (context, args) =>
        args.has('query')
          ? OUTPUT
          : context.with({ stdin: readOperands(context, args.values('file')) }).spawn([literal('sh')]),
    }),
    'userdel deluser groupdel delgroup rmuser': harmfulWhen([[/./, hazards.deleteAccount]], /^-h$/),
    sysadminctl: harmfulWhen([[/-deleteuser/, hazards.deleteAccount]]),
    dscl: harmfulWhen([[/delete \/(users|groups)\/[^ ]{1,256}$/, hazards.deleteAccount]]),
    'net net1': harmfulWhen([[/^(user|localgroup|group) .*\/del/, hazards.deleteAccount]]),
  },
};
