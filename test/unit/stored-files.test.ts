// test/fixtures/0.1.0 was written by release 0.1.0 itself. Only the home folder in it has been renamed to /home/user.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { BUILT_INS } from '../../extension/agents/profiles';
import { settingsOf } from '../../extension/policy/settings';
import { PolicyStore } from '../../extension/policy/store';
import { contentsOf, scratchProject, startGuard } from './guard/fixture';

const FIXTURES = 'test/fixtures/0.1.0';

function upgraded() {
  const project = scratchProject();
  const { environment, workspace, home } = project;
  const read = (name: string) => fs.readFileSync(path.join(FIXTURES, name), 'utf8').replaceAll('/home/user', home);
  for (const name of ['policy.yaml', 'trust.json', 'overrides.json', 'learning.json', 'audit/2026-01-15.001.jsonl'])
    project.write(`.tool-guard/${name}`, read(`guard-home/${name}`));
  project.write('work/app/.tool-guard.yaml', read('project-policy.yaml'));
  const newStore = () => new PolicyStore(environment.guardHome, { builtIns: BUILT_INS });
  const policies = newStore();
  return { ...startGuard({ project, policies }), policies, newStore, read, home, place: { workspace, environment } };
}

describe('the files of release 0.1.0', () => {
  test('every setting of the policies and overrides is in force, and the project is still trusted', () => {
    const { policies, place, read, home } = upgraded();
    const { settings, problems, untrusted } = policies.explain(place);
    const written = [
      parse(read('guard-home/policy.yaml')),
      parse(read('project-policy.yaml')),
      JSON.parse(read('guard-home/overrides.json')).entries[place.workspace],
    ].flatMap(settingsOf);
    expect([problems, untrusted]).toEqual([[], undefined]);
    expect(written.length).toBeGreaterThan(15);
    for (const { key, value } of written) expect(settings).toContainEqual(expect.objectContaining({ key, value }));
    expect(policies.explain({ ...place, workspace: `${home}/work/other` }).level).toBe('strict');
  });

  test('reading them changes none of them', async () => {
    const { guard, snapshot, place } = upgraded();
    const before = contentsOf(place.environment.guardHome);
    snapshot();
    await guard.learning.suggestions();
    await guard.audit.query({ day: '2026-01-15' });
    expect(contentsOf(place.environment.guardHome)).toBe(before);
  });

  test('a trust record holds for its exact content, and once upgraded it outlives a new comment', () => {
    const { policies, newStore, place, project, read } = upgraded();
    const isTrustedWith = (text: string) => {
      project.write('work/app/.tool-guard.yaml', read('project-policy.yaml') + text);
      return newStore().explain(place).untrusted === undefined;
    };
    expect([isTrustedWith('# ours\n'), isTrustedWith('')]).toEqual([false, true]);
    policies.upgradeTrust(place);
    expect([isTrustedWith('# ours\n'), isTrustedWith('enable: false\n')]).toEqual([true, false]);
  });

  test('every audit record is read with all its fields', async () => {
    const { guard, read } = upgraded();
    const lines = read('guard-home/audit/2026-01-15.001.jsonl').trim().split('\n');
    const { records } = await guard.audit.query({ day: '2026-01-15' });
    expect(records).toHaveLength(20);
    for (const line of lines) {
      const { version, ...record } = JSON.parse(line);
      expect(version).toBe(1);
      expect(records.find(({ id }) => id === record.id)).toMatchObject(record);
    }
  });

  test('what was learned still gives its suggestions, but for the dismissed one, and outlives a new answer', async () => {
    const { guard, bash, snapshot, place, read } = upgraded();
    const titles = (await guard.learning.suggestions()).map(({ title }) => title.en);
    expect(titles.sort()).toEqual([expect.stringContaining(`${place.workspace}/docs`), 'Reject git reset --hard']);
    expect(await bash('rm README.md', 'deny')).toMatchObject({ asked: true });
    const [old, now] = [
      read('guard-home/learning.json'),
      fs.readFileSync(`${place.environment.guardHome}/learning.json`, 'utf8'),
    ].map((text) => JSON.parse(text));
    expect(now).toMatchObject({ lessons: [...old.lessons, { allowed: false }], dismissed: old.dismissed });
    expect(snapshot().storageProblem).toBeNull();
  });
});
