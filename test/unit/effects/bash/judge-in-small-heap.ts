import { createProject } from '../../../support/project';
import { EXPLOSIVE, ORDINARY } from './explosive-scripts';

// Run as a child process by limits.test.ts. Prints one line a script. The last command shows whether it was reached.
const project = createProject();
try {
  for (const [name, script] of Object.entries({ ...EXPLOSIVE, ...ORDINARY })) {
    const { decision, findings } = await project.bash(`${script}\nrm notes.txt`);
    console.log(JSON.stringify({ name, decision, findings: [...new Set(findings.map(({ id }) => id))] }));
  }
} finally {
  project.remove();
}
