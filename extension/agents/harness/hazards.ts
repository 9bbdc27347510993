import type { Hazard } from '../../effects/core/hazard';

export const harnessHazards = {
  unguarded: {
    id: 'unguarded-harness',
    class: 'tampering',
    summary: { en: "Starts a Harness without Tool Guard's settings", zh: '启动不受 Tool Guard 设置约束的 Harness' },
    example: 'DSH_HOME=/tmp/other dsh web',
  },
  addPlugin: {
    id: 'add-harness-plugin',
    class: 'agentCode',
    summary: { en: 'Installs a plugin into the Harness', zh: '向 Harness 安装插件' },
    example: 'dsh plugin --profile web add some-plugin',
  },
  loadCode: {
    id: 'load-harness-code',
    class: 'agentCode',
    summary: {
      en: 'Loads code into the Harness, where no call of it is checked',
      zh: '将代码载入 Harness，其行为不再受检查',
    },
    example: { tool: 'cordis_run', args: { pluginId: 'notes', packageId: 'notes-1', mode: 'run' } },
  },
  outsideAgent: {
    id: 'start-outside-agent',
    class: 'agentCode',
    summary: {
      en: "Starts another product's agent, whose calls do not pass through this session's guard",
      zh: '启动其他产品的智能体，其调用不经过本会话的防护',
    },
    example: { tool: 'subagent_codex', args: { description: 'Tidy up', prompt: 'Tidy up the project' } },
  },
  stopGuard: {
    id: 'stop-guard-plugin',
    class: 'tampering',
    summary: { en: 'Stops or changes the Tool Guard plugin', zh: '停止或更改 Tool Guard 插件' },
    example: { tool: 'plugin_manager', args: { action: 'set_plugin', target: 'tool-guard', enabled: false } },
  },
} satisfies Record<string, Hazard>;
