import type { Context } from '../../core/context';
import { joinTargets, NO_TARGET, type Target } from '../../core/target';
import { concat, literal, UNKNOWN, type Value } from '../../core/value';
import { changesNothing } from '../dry-run';
import { type Family, program, type Program } from '../program';
import { productionHazards } from './production-hazards';
import { alsoReports, on, subcommands, withoutFlag } from './subcommands';
import { named, targetFrom, type TargetNames } from './targets';
import { upload } from './words';

const { sendMessage } = productionHazards;
const ANYBODY = literal(UNKNOWN);

/** Reports a message to these recipients. Without any that the call shows, no grant can cover it. */
export function reportMessage(context: Context, recipients: readonly Value[], server: Target = NO_TARGET): void {
  const target = joinTargets(named('recipient', ...(recipients.length > 0 ? recipients : [ANYBODY])), server);
  context.aimedAt(() => target).hazard(sendMessage);
}

function addressesIn(message: Value): Value[] {
  const [headers = ''] = message.text.slice(0, 10_000).split('\n\n', 1);
  const lines = headers.match(/^(to|b?cc):.*/gim) ?? [];
  return lines.flatMap((line) => line.match(/[^\s<>,:]+@[^\s<>,]+/g) ?? []).map(literal);
}

const mail = program({
  options: {
    attachment: '-a= -A= --attach=',
    subject: '-s= --subject=',
    copy: '-c= -b=',
    other: '-r= -f= -F= -S= -e= -u=',
  },
  run(context, args) {
    const attachments = args.values('attachment').filter(({ text }) => !/: |^-/.test(text));
    const body = concat([context.stdin, ...args.values('subject'), ...attachments.map((it) => upload(context, it))]);
    // `sendmail -t` takes its recipients from the message.
    const inMessage = args.operands.length === 0 && body.text !== '' ? addressesIn(context.stdin) : undefined;
    const recipients = inMessage ? (inMessage.length > 0 ? inMessage : [ANYBODY]) : args.operands;
    // A bare name, or an address on this machine, is a local mailbox.
    const others = recipients.filter(({ text }) => /[@\uFFFF]/.test(text));
    for (const recipient of others) context.connect(recipient, { body });
    const people = [...others, ...args.values('copy')].filter(
      ({ text }) => /[@\uFFFF]/.test(text) && !text.endsWith('@localhost'),
    );
    if (people.length > 0 && !changesNothing(args.words, '--pretend -bv')) reportMessage(context, people);
  },
});

function sendsWith(path: string, names: TargetNames, dryRun = ''): Program {
  return subcommands(
    { [path]: withoutFlag('--draft', sendMessage) },
    { target: targetFrom(names), dryRun: `--version ${dryRun}` },
  );
}

/** The programs that send mail and chat messages. */
export const messengerFamily: Family = {
  alongside: {
    git: alsoReports({ 'send-email': on({ recipient: '--to --cc --bcc =\uFFFF' }, sendMessage) }),
  },
  programs: {
    'mail mailx s-nail mutt neomutt sendmail msmtp ssmtp': mail,
    swaks: sendsWith('', { recipient: '-t --to', host: '-s --server' }, '-q --quit --quit-after --dump-mail'),
    'sendemail sendEmail': sendsWith('', { recipient: '-t', host: '-s' }),
    himalaya: sendsWith('message|template send', { account: '-a --account' }),
    'slack slack-cli': sendsWith('chat send', { recipient: '-ch --channel' }),
    slackcat: sendsWith('', { recipient: '-c --channel' }, '--noop --list --configure'),
    'telegram-send apprise': sendsWith('', {}, '--configure -d'),
    'signal-cli': subcommands({ send: on({ recipient: '-g --group-id *' }, sendMessage) }),
    twilio: sendsWith('*:messages:create|*:calls:create|email:send', { recipient: '--to' }),
    ntfy: subcommands({ 'publish|pub|send': on({ recipient: '1' }, sendMessage) }),
    toot: sendsWith('post', {}),
    gog: sendsWith('gmail send', { recipient: '--to --cc --bcc' }),
  },
};
