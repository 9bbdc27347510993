import { AGENTS } from '../../../extension/agents/profiles';
import type { Language } from '../../../extension/common/localized';
import type { Card } from '../../../extension/guard/approvals/card';
import { cardView } from '../../../extension/presentation/card-view';
import { chatNamer } from '../../../extension/presentation/chat-names';

function card(changes: Partial<Card> = {}): Card {
  return {
    id: 'card',
    kind: 'call',
    sessionKey: 'key',
    sessionId: 'session-abcdef123',
    agent: 'harness',
    agentName: 'Harness',
    title: 'Tidy up',
    callId: 'call',
    workspace: '/home/me/app',
    tool: 'bash',
    urgent: false,
    loosens: false,
    risks: [risk('Deletes a.txt')],
    moreRisks: 0,
    source: [{ kind: 'responsible', text: 'rm a.txt' }],
    args: [],
    files: [],
    moreFiles: 0,
    stakes: [],
    nothingLost: false,
    offersAlways: false,
    createdAt: 0,
    expiresAt: 120_000,
    onTimeout: 'deny',
    ...changes,
  };
}

export function view(changes: Partial<Card> = {}, language: Language = 'en') {
  return cardView(card(changes), chatNamer(AGENTS, []), language);
}

export function risk(summary: string): Card['risks'][number] {
  return { rule: 'writeProtection', id: 'delete', summary: { en: summary, zh: `中文 ${summary}` } };
}
