import { type Command, Option } from 'commander';
import { version } from '../../package.json';
import { agentName, agentStatus, connectAgent, disconnectAgent } from '../agents/connections';
import { AGENT_IDS, type AgentId, currentEnvironment } from '../agents/environment';
import { realPath } from '../common/environment';
import { say } from './terminal';

export function addInstallCommands(program: Command): void {
  const agent = (): Option => new Option('--agent <name>', 'the agent').choices(AGENT_IDS).default('harness');
  program
    .command('install')
    .description('connect an agent: the Harness, unless --agent names another')
    .addOption(agent())
    .action(install);
  program
    .command('uninstall')
    .description('disconnect an agent; policies and logs stay')
    .addOption(agent())
    .action(uninstall);
}

function install({ agent }: { agent: AgentId }): void {
  const environment = currentEnvironment();
  const { file, changed } = connectAgent(agent, { environment, builtFolder: __dirname, version });
  say(
    changed
      ? { en: `Tool Guard ${version} is mounted in ${file}.`, zh: `Tool Guard ${version} 已挂载到 ${file}。` }
      : {
          en: `Tool Guard ${version} was already mounted in ${file}.`,
          zh: `Tool Guard ${version} 已在 ${file} 中，无需更改。`,
        },
  );
  if (agent === 'harness') return;
  if (agent === 'codex')
    say({
      en: "Its hooks are marked as trusted in Codex's config.toml.",
      zh: '其钩子已在 Codex 的 config.toml 中标记为受信任。',
    });
  const { state, checks } = agentStatus(agent, { environment, workspaces: [realPath('.')], version });
  const name = agentName(agent);
  if (state === 'guarded')
    return say({ en: `${name} is guarded from its next start.`, zh: `${name} 自下次启动起受到保护。` });
  for (const text of checks.flatMap(({ summary, fix }) => (fix ? [summary, fix] : []))) say(text);
  process.exitCode = 1;
}

function uninstall({ agent }: { agent: AgentId }): void {
  const { file, changed, leftToDo = [] } = disconnectAgent(agent, currentEnvironment());
  say(
    changed
      ? { en: `Tool Guard is unmounted from ${file}.`, zh: `已从 ${file} 卸载 Tool Guard。` }
      : { en: `Tool Guard was not mounted in ${file}.`, zh: `${file} 中没有挂载 Tool Guard。` },
  );
  if (changed && agent !== 'harness') {
    const name = agentName(agent);
    say({
      en: `Restart ${name} if it is running: until then its calls are blocked.`,
      zh: `如果 ${name} 正在运行，请重启它，否则其调用会被拦截。`,
    });
  }
  for (const command of leftToDo) {
    say({
      en: `A profile still has it as a package. To remove that, run: ${command}`,
      zh: `仍有配置以软件包形式加载它。如需移除，请运行：${command}`,
    });
  }
}
