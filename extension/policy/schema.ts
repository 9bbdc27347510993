import * as z from 'zod/mini';
import { DECISIONS, LEVELS } from '../common/decision';
import type { Localized } from '../common/localized';

export const DESCRIPTIONS = new WeakMap<z.core.$ZodType, Localized>();

function required<T extends z.core.$ZodType>(schema: T, en: string, zh: string): T {
  DESCRIPTIONS.set(schema, { en, zh });
  return schema;
}

function optional<T extends z.core.$ZodType>(schema: T, en: string, zh: string): z.ZodMiniOptional<T> {
  return required(z.optional(schema), en, zh);
}

/** A section or list may be left empty, which YAML reads as null. */
type Emptiable<T extends z.core.$ZodType> = z.ZodMiniOptional<z.ZodMiniNullable<T>>;

function section<T extends z.core.$ZodLooseShape>(
  shape: T,
  en: string,
  zh: string,
): Emptiable<z.ZodMiniObject<T, z.core.$strict>> {
  return optional(z.nullable(z.strictObject(shape)), en, zh);
}

function list<T extends z.core.$ZodType>(item: T, en: string, zh: string): Emptiable<z.ZodMiniArray<T>> {
  return optional(z.nullable(z.array(item)), en, zh);
}

const text = (): z.ZodMiniString<string> => z.string().check(z.minLength(1));
const upTo = (maximum: number): z.ZodMiniNumberFormat => z.int().check(z.gte(1), z.lte(maximum));

const enabled = optional(z.boolean(), 'Whether this rule is on.', '是否启用此规则。');
const disable = list(text(), 'Ids of built-in entries to switch off.', '要关闭的内置条目 ID。');

const rules = {
  dangerousCommands: section(
    {
      enabled,
      patterns: list(
        text(),
        'Regular expressions (RE2), tried on each command that would run. A match is rejected.',
        '正则表达式（RE2），逐条匹配将要运行的命令，匹配即拒绝。',
      ),
      disable,
    },
    'Rejects catastrophic and blacklisted commands.',
    '拒绝灾难性命令和黑名单命令。',
  ),
  irreversible: section(
    { enabled, disable },
    'Asks before work or data is lost for good, as by a force push or a dropped database.',
    '在工作或数据永久丢失之前询问，例如强制推送或删除数据库。',
  ),
  production: section(
    {
      enabled,
      disable,
      names: list(
        text(),
        'More names for production, besides `prod`, `production` and `live`. Each is matched as whole words of a target, such as a host or a context.',
        '除 `prod`、`production` 和 `live` 之外表示生产环境的名称，按完整单词匹配主机、上下文等目标。',
      ),
    },
    'Asks before publishing, deploying, merging, changing production or a remote database, or sending a message.',
    '在发布、部署、合并、更改生产环境或远程数据库、发送消息之前询问。',
  ),
  pathWhitelist: section(
    {
      enabled,
      paths: list(text(), 'Folders that count as part of the workspace.', '视为工作区一部分的文件夹。'),
      readOnly: list(text(), 'Folders that may be read but not changed.', '可读取但不可修改的文件夹。'),
    },
    'Keeps the agent inside the workspace.',
    '将智能体限制在工作区内。',
  ),
  sensitiveFiles: section(
    {
      enabled,
      patterns: list(
        text(),
        'Globs of files that hold secrets. `**/name` matches anywhere and `!glob` makes an exception. The last match decides.',
        '含有机密的文件的 glob。`**/name` 匹配任意位置，`!glob` 表示例外，以最后一个匹配为准。',
      ),
    },
    'Keeps keys, tokens and passwords from the agent.',
    '防止智能体接触密钥、令牌和密码。',
  ),
  writeProtection: section(
    {
      enabled,
      requireApprovalForOverwrite: optional(z.boolean(), 'Ask before a file is overwritten.', '覆盖文件前询问。'),
      requireApprovalForDelete: optional(z.boolean(), 'Ask before a file is deleted.', '删除文件前询问。'),
      requireApprovalForEdit: optional(z.boolean(), 'Ask before a part of a file is edited.', '局部编辑文件前询问。'),
      exemptSessionFiles: optional(
        z.boolean(),
        'Do not ask about files that the session created and nobody else has changed since.',
        '不询问由本会话创建且此后未被他人修改的文件。',
      ),
      exemptRecoverable: optional(
        z.boolean(),
        "Do not ask when nothing is lost: the files are committed, the session's own, or generated. It includes `exemptSessionFiles`.",
        '不会丢失任何内容时不询问：文件已提交、属于本会话或是生成文件。包含 `exemptSessionFiles`。',
      ),
      disposable: list(
        text(),
        'Globs that may be overwritten or deleted unasked, such as `build/**`.',
        '无需询问即可覆盖或删除的 glob，例如 `build/**`。',
      ),
    },
    'Asks before existing files are lost.',
    '在现有文件丢失之前询问。',
  ),
  network: section(
    {
      enabled,
      allowedHosts: list(
        text(),
        'Hosts that the agent may reach and upload to: `example.com`, or `*.example.com` for its subdomains.',
        '允许智能体访问和上传的主机：`example.com`，或用 `*.example.com` 表示其子域名。',
      ),
    },
    'Rejects hosts outside `allowedHosts`.',
    '拒绝 `allowedHosts` 之外的主机。',
  ),
  dataLeak: section(
    { enabled },
    'Rejects sending secrets to another host, and asks before an upload.',
    '拒绝向其他主机发送机密，并在上传前询问。',
  ),
};

const customRule = z.strictObject({
  entry: optional(
    text(),
    'The id of a built-in entry, such as `publish-package`. It matches every program and spelling that has this effect.',
    '内置条目的 ID，例如 `publish-package`，匹配产生该效果的所有程序和写法。',
  ),
  command: optional(
    text(),
    'The first words of a command, such as `npm publish`.',
    '命令开头的若干个词，例如 `npm publish`。',
  ),
  path: optional(text(), 'A glob of files.', '文件的 glob。'),
  operations: optional(
    z.array(z.enum(['read', 'write', 'delete'])).check(z.minLength(1)),
    'Narrows a `path` rule. Without it the rule holds for all three.',
    '限定 `path` 规则的操作，省略时适用于全部三种。',
  ),
  tool: optional(text(), "A tool's name, in which `*` matches anything.", '工具名称，`*` 匹配任意内容。'),
  decision: required(
    z.enum(DECISIONS),
    '`approve` asks a human. `allow` never lifts a catastrophic or `selfProtection` finding.',
    '`approve` 表示询问用户。`allow` 不会解除灾难性或 `selfProtection` 判定。',
  ),
  message: optional(
    text().check(z.maxLength(2048)),
    'What the model and the approval card are told.',
    '告知模型并显示在审批卡片上的说明。',
  ),
});

const argumentNames = (en: string, zh: string): z.ZodMiniOptional<z.ZodMiniArray<z.ZodMiniString<string>>> =>
  optional(z.array(text()), `The arguments that hold ${en}.`, `包含${zh}的参数。`);

const toolMapping = z.strictObject({
  read: argumentNames('paths to read', '要读取的路径'),
  write: argumentNames('paths to create or overwrite', '要创建或覆盖的路径'),
  edit: argumentNames('paths to change in part', '要局部修改的路径'),
  delete: argumentNames('paths to delete', '要删除的路径'),
  command: argumentNames('bash commands', ' bash 命令'),
  url: argumentNames('URLs', '网址'),
  irreversible: optional(
    z.boolean(),
    'Every call destroys something that cannot be brought back.',
    '每次调用都会造成无法恢复的破坏。',
  ),
});

const example = z.strictObject({
  command: optional(text(), 'A bash command. It is judged, never run.', 'bash 命令，只判定，不运行。'),
  tool: optional(text(), 'The name of a tool, in place of `command`.', '工具名称，用于代替 `command`。'),
  args: optional(z.record(z.string(), z.unknown()), "The tool's arguments.", '工具的参数。'),
  files: list(
    text(),
    'Files to take as existing, besides those on the disk.',
    '除磁盘上已有的文件外，假定存在的文件。',
  ),
  expect: required(z.enum(DECISIONS), 'The verdict that the call must get.', '该调用应得到的判定。'),
});

/** A policy file, the plugin's `config` and a rule set all have this form. */
export const policySchema = z.strictObject({
  $schema: optional(text(), 'The JSON Schema, for other editors.', '供其他编辑器使用的 JSON Schema。'),
  version: optional(z.literal(1), 'The version of this format.', '此格式的版本。'),
  enable: optional(
    z.boolean(),
    '`false` switches the guard off, except for `selfProtection`.',
    '`false` 会关闭防护（`selfProtection` 除外）。',
  ),
  readScripts: optional(
    z.boolean(),
    "Read the project's script or task file that a call is about to run. `false` judges scripts by their names.",
    '读取调用即将运行的项目脚本或任务文件。设为 `false` 时仅按名称判断脚本。',
  ),
  securityLevel: optional(
    z.enum(LEVELS),
    '`loose` stops only catastrophes. `standard` also guards files, secrets and data. `strict` also asks before every command and write.',
    '`loose` 只阻止灾难性操作；`standard` 还保护文件、机密和数据；`strict` 还会在每条命令和每次写入前询问。',
  ),
  allowPause: optional(z.boolean(), '`false` forbids pausing the guard.', '`false` 表示禁止暂停防护。'),
  rules: section(rules, 'The built-in rules.', '内置规则。'),
  customRules: list(
    customRule,
    'Rules of your own, each with one of `entry`, `command`, `path` and `tool`.',
    '自定义规则，每条包含 `entry`、`command`、`path`、`tool` 之一。',
  ),
  tools: optional(
    z.nullable(z.record(z.string(), toolMapping)),
    'What MCP and other tools do, by exact name. `{}` marks a tool as harmless.',
    '按确切名称说明 MCP 等工具的行为。`{}` 表示该工具无害。',
  ),
  approval: section(
    {
      timeoutSeconds: optional(
        z.number().check(z.gt(0), z.lte(86_400)),
        'How long a call waits for an answer.',
        '调用等待答复的秒数。',
      ),
      defaultOnTimeout: optional(
        z.enum(['deny', 'allow']),
        'What happens when nobody answers.',
        '无人答复时的处理方式。',
      ),
    },
    'How approvals wait.',
    '审批的等待方式。',
  ),
  audit: section(
    {
      keepAfterUnload: optional(
        z.boolean(),
        "Also append records to files in the guard's home.",
        '同时将记录追加到防护主目录下的文件中。',
      ),
      maxRecordsPerSession: optional(
        upTo(100_000),
        'How many records a session keeps in memory.',
        '每个会话在内存中保留的记录数。',
      ),
      retentionDays: optional(upTo(36_500), 'How many days audit files are kept.', '审计文件保留的天数。'),
    },
    'The audit log.',
    '审计日志。',
  ),
  tests: list(
    example,
    'Example calls with their verdicts, checked as you type and by `tool-guard policy test`.',
    '示例调用及其预期判定，会在输入时以及由 `tool-guard policy test` 检查。',
  ),
});

/** One layer, in the users' format. */
export type PolicyPatch = z.infer<typeof policySchema>;
export type PolicyExample = z.infer<typeof example>;
