import type { Command } from 'commander';
import { addAuditCommand } from './audit';
import { addDoctorCommand } from './doctor';
import { addInstallCommands } from './install';
import { addPolicyCommand } from './policy';

/** All but `check`. */
export function addOtherCommands(program: Command): void {
  addPolicyCommand(program);
  addAuditCommand(program);
  addInstallCommands(program);
  addDoctorCommand(program);
}
