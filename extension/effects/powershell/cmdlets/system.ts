import { commonHazards, type Hazard } from '../../core/hazard';
import { joinTargets, type Target } from '../../core/target';
import { concat, derived, EMPTY, hasOrigin, isKnown, literal, unknown, type Value, withText } from '../../core/value';
import { judgeSql } from '../../programs/services/sql-scripts';
import { reportMessage } from '../../programs/services/messengers';
import { databaseHost, databaseTarget, hostTarget, localized, named } from '../../programs/services/targets';
import { judgeRequest } from '../../programs/services/web-apis';
import type { Cmdlet, Cmdlets, Invocation } from '../cmdlet';
import { splitWords } from '../cmd/words';
import { memberOf, WMI_OBJECT } from '../dotnet';
import { hazards } from '../hazards';
import { asText, computed, entryOf, FILE } from '../items';
import { filePath, pathIn } from '../paths';

const always = (hazard: Hazard): Cmdlet => ({ run: ({ context }) => context.hazard(hazard) });

function request(call: Invocation): Value {
  const { context } = call;
  const { files } = context;
  const sent = [
    ...call.piped('body'),
    ...call.items('form').flatMap((form) => form.entries?.flatMap(([, items]) => items) ?? form),
  ];
  const body = asText([
    ...sent.map((item) => (item.type === FILE ? files.pack(item) : item)),
    ...(call.has('infile') ? [files.read(pathIn(call, 'infile'))] : []),
  ]);
  judgeRequest(context, call.has('method') ? call.value('method') : literal('GET'), call.value('uri'), body);
  const answer = context.connect(call.value('uri'), { body, headers: call.value('headers') });
  if (!call.has('outfile')) return answer;
  files.write(files.nameIn(pathIn(call, 'outfile'), call.value('uri')), answer);
  return EMPTY;
}

function startProcess(call: Invocation): void {
  const { files } = call.context;
  const program = call.value('filepath');
  if (/^https?:/i.test(program.text)) return void call.context.connect(program);
  const inFolder = call.has('workingdirectory')
    ? call.context.inFolder(pathIn(call, 'workingdirectory'))
    : call.context;
  const context = inFolder.with({ stdin: files.read(pathIn(call, 'redirectstandardinput')) });
  const output = context.spawn([filePath(context, program), ...splitWords(call.value('argumentlist'))]);
  files.write(pathIn(call, 'redirectstandarderror'), derived());
  if (call.has('redirectstandardoutput')) files.write(pathIn(call, 'redirectstandardoutput'), output);
  else call.shell.print([output]);
}

function sqlServerOf(call: Invocation): Target {
  const server = call.value('serverinstance');
  return joinTargets(
    databaseHost(withText(server, localized(server.text))),
    named('database', call.value('database')),
    databaseTarget(call.value('connectionstring')),
  );
}

export const systemCmdlets: Cmdlets = {
  'Invoke-WebRequest iwr Invoke-RestMethod irm curl wget': {
    parameters: `Uri= Method= CustomMethod|CM= Body= Form= InFile= OutFile= Headers= ContentType= UserAgent= WebSession=
      SessionVariable|SV= Authentication= Token= Proxy= TimeoutSec|ConnectionTimeoutSeconds= OperationTimeoutSeconds=
      MaximumRedirection= MaximumRetryCount= RetryIntervalSec= StatusCodeVariable= ResponseHeadersVariable|RHV= UseBasicParsing
      HttpVersion= Certificate= CertificateThumbprint= SslProtocol= UnixSocket= ProxyCredential= TransferEncoding=
      UseDefaultCredentials SkipCertificateCheck SkipHttpErrorCheck Resume`,
    positional: 'Uri Method',
    run: request,
  },
  'Start-BitsTransfer': {
    parameters: 'Source= Destination= TransferType=',
    positional: 'Source Destination',
    run(call) {
      const { context } = call;
      if (/^u/i.test(call.value('transfertype').text))
        context.connect(call.value('destination'), { body: context.files.pack(pathIn(call, 'source')) });
      else
        context.files.write(
          context.files.nameIn(pathIn(call, 'destination'), call.value('source')),
          context.connect(call.value('source')),
        );
    },
  },
  'Send-MailMessage': {
    parameters: 'To= Cc= Bcc= Subject= Body= SmtpServer= From= Attachments= Port=',
    positional: 'To Subject Body SmtpServer',
    run(call) {
      const attached = call.piped('attachments').map((name) => call.context.files.pack(filePath(call.context, name)));
      call.context.connect(call.has('smtpserver') ? call.value('smtpserver') : unknown(), {
        body: concat([call.value('body'), ...attached]),
      });
      const server = call.has('smtpserver') ? hostTarget(call.value('smtpserver')) : undefined;
      reportMessage(
        call.context,
        ['to', 'cc', 'bcc'].flatMap((name) => call.items(name)),
        server,
      );
    },
  },
  'Test-NetConnection tnc Test-Connection': {
    parameters: 'ComputerName|TargetName= Port|TcpPort= Count=',
    positional: 'ComputerName Port',
    run: (call) => call.items('computername').forEach((host) => call.context.connect(host)),
  },
  'Start-Process saps start Invoke-Item ii': {
    parameters: `FilePath|PSPath|Path= ArgumentList|Args= WorkingDirectory= Verb= WindowStyle= Environment= Wait NoNewWindow|nnw
      RedirectStandardInput|RSI= RedirectStandardOutput|RSO= RedirectStandardError|RSE=`,
    positional: 'FilePath ArgumentList',
    run: startProcess,
  },
  'Get-Process gps ps': {
    parameters: 'Name|ProcessName= Id|PID=',
    positional: 'Name',
    run: (call) => (call.has('id') ? computed() : unknown({ kind: 'processes' })),
  },
  'Get-CimInstance gcim Get-WmiObject gwmi': {
    parameters: 'ClassName|Query= Filter=',
    positional: 'ClassName',
    run: (call) => [
      {
        ...(/win32_process\b/i.test(call.value('classname').text) ? unknown({ kind: 'processes' }) : derived()),
        type: WMI_OBJECT,
      },
    ],
  },
  'Stop-Process spps kill': {
    parameters: 'Id|InputObject= Name|ProcessName= Force',
    positional: 'Id',
    run(call) {
      if (call.has('name') || hasOrigin(computed(call.piped('id')), 'processes'))
        call.context.hazard(commonHazards.killByName);
    },
  },
  'Invoke-CimMethod Invoke-WmiMethod': {
    parameters: 'MethodName|Name= InputObject= ClassName= Arguments|ArgumentList=',
    positional: 'ClassName Arguments MethodName',
    run(call) {
      const objects = (call.input ?? [computed(call.items('inputobject'))]).map((it) => ({ ...it, type: WMI_OBJECT }));
      const args = call.items('arguments').map((item) => entryOf(item, 'commandline') ?? [item]);
      return memberOf(call.shell, call.context, objects, call.value('methodname').text, args);
    },
  },
  'Remove-CimInstance rcim Remove-WmiObject rwmi': {
    run: ({ shell, context, input = [] }) => memberOf(shell, context, input, 'terminate', []),
  },
  'Invoke-Sqlcmd Invoke-DbaQuery': {
    parameters: 'Query= ServerInstance|SqlInstance= Database= InputFile|File= ConnectionString= Username= Password=',
    positional: 'Query',
    run(call) {
      const sql = concat([call.value('query'), literal(';'), call.context.files.read(pathIn(call, 'inputfile'))]);
      judgeSql(
        call.context.aimedAt(() => sqlServerOf(call)),
        sql.text,
        call.has('inputfile') && !isKnown(sql),
      );
      return derived();
    },
  },
  'Stop-Computer Restart-Computer': always(commonHazards.power),
  [`Format-Volume Clear-Disk Initialize-Disk New-Partition Remove-Partition Resize-Partition
    Remove-VirtualDisk Reset-PhysicalDisk`]: always(commonHazards.formatDisk),
  'Clear-RecycleBin': always(hazards.emptyRecycleBin),
  'Remove-Az* Remove-S3* Remove-EC2* Remove-RDS* Remove-VM Remove-LocalUser Remove-ADUser': always(
    hazards.resourceDelete,
  ),
};
