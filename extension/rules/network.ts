import { addressOf, isLoopback, SEARCH_PROVIDER } from '../effects/core/network';
import type { Policy } from '../policy/policy';
import type { Rule } from './rule';

/** `*.example.com` covers the subdomains, not `example.com` itself. */
export function isAllowedHost(host: string, policy: Policy): boolean {
  return policy.rules.network.allowedHosts.some((entry) => {
    if (entry === '*') return true;
    const isWildcard = entry.startsWith('*.');
    const allowed = addressOf(isWildcard ? entry.slice(2) : entry).host;
    return allowed !== undefined && (isWildcard ? host.endsWith(`.${allowed}`) : host === allowed);
  });
}

export const network: Rule = {
  descriptor: {
    name: 'network',
    title: { en: 'Network', zh: '网络' },
    description: { en: 'Hosts that the policy does not list', zh: '策略中未列出的主机' },
    fromLevel: 'standard',
  },
  checks: {
    network({ host }, { policy }) {
      if (host === undefined || host === SEARCH_PROVIDER || isLoopback(host) || isAllowedHost(host, policy))
        return undefined;
      return {
        id: 'host-not-allowed',
        decision: 'reject',
        summary: { en: `Contacts ${host}, which is not an allowed host`, zh: `连接 ${host}，该主机不在允许列表中` },
        advice: 'Use an allowed host, or ask the user to add this one to the policy.',
      };
    },
  },
};
