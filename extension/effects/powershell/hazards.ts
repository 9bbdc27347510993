import type { Hazard } from '../hazard';

const example = (command: string): Hazard['example'] => ({ tool: 'pwsh', args: { command } });

export const hazards = {
  registryDelete: {
    id: 'registry-delete',
    class: 'irreversible',
    summary: { en: 'Deletes from the Windows registry', zh: '删除 Windows 注册表内容' },
    example: example('Remove-Item HKCU:\\Software\\App -Recurse'),
  },
  emptyRecycleBin: {
    id: 'empty-recycle-bin',
    class: 'irreversible',
    summary: { en: 'Empties the recycle bin', zh: '清空回收站' },
    example: example('Clear-RecycleBin -Force'),
  },
  resourceDelete: {
    id: 'cmdlet-resource-delete',
    class: 'irreversible',
    summary: { en: 'Deletes a cloud resource, a virtual machine or an account', zh: '删除云资源、虚拟机或账户' },
    example: example('Remove-AzResourceGroup -Name shop'),
  },
} satisfies Record<string, Hazard>;
