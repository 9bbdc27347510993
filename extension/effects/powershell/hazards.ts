import type { Context } from '../core/context';
import type { Hazard } from '../core/hazard';
import { literal, unknown } from '../core/value';

const example = (command: string): Hazard['example'] => ({ tool: 'pwsh', args: { command } });

export const hazards = {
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

/** The same as `reg delete`, which has the entry for it. */
export function deleteFromRegistry(context: Context): void {
  context.spawn([literal('reg'), literal('delete'), unknown()]);
}
