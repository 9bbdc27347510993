import { textField } from '../../common/values';
import { type Adapter, maskUnderHeadings } from '../hooks/adapter';

/** The other end is `plugin.ts`, which runs inside OpenCode. */
export const opencodeAdapter: Adapter = {
  session: (input) => ({
    sessionId: input.sessionId,
    workspace: input.directory,
    pid: Number(input.pid) || undefined,
    title: textField(input, 'title'),
  }),
  call: ({ tool, args, callId }) => ({ tool, args, callId }),
  deny: (reason) => ({ deny: reason }),
  output: (input) => input.output,
  mask(output, masker, { tool }) {
    if (tool !== 'grep' || typeof output !== 'string') return masker.value(output);
    return maskUnderHeadings(output, masker, (line) => /^(\S.*):$/.exec(line)?.[1], /^ {2}Line \d+: /);
  },
  replace: (output, note) => ({ output, note }),
};
