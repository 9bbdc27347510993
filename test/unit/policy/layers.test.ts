import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { globTest } from '../../../extension/common/globs';
import { applyPatch } from '../../../extension/policy/layers';
import { describeExplanation } from '../../../extension/policy/report';
import { parsePolicy } from '../../../extension/policy/parse';
import { APP_FILE, policyHome, USER_FILE } from '../../support/policy-home';

const rules = (value: object) => JSON.stringify({ rules: value });
const matcher = (globs: string[]) => globTest(globs, { nocase: false });

describe('layers', () => {
  test('each one wins over those before it', () => {
    const seconds = (timeoutSeconds: number) => ({ approval: { timeoutSeconds } });
    const { store, workspace, environment, write, trust, newStore } = policyHome();
    const resolve = (config?: object) => newStore().resolve({ workspace, environment, config });
    const timeouts = [resolve()];
    write(USER_FILE, JSON.stringify(seconds(2)));
    timeouts.push(resolve(), resolve(seconds(3)));
    write(APP_FILE, JSON.stringify(seconds(4)));
    trust(APP_FILE);
    timeouts.push(resolve(seconds(3)));
    store.setOverride(workspace, seconds(5));
    timeouts.push(resolve(seconds(3)), applyPatch(resolve(), seconds(6), { workspace, environment }));
    expect(timeouts.map(({ policy }) => policy.approval.timeoutSeconds)).toEqual([120, 2, 3, 4, 5, 6]);
  });

  test('lists add up, and an exception removes', () => {
    const { resolve } = policyHome({ [USER_FILE]: rules({ sensitiveFiles: { patterns: ['**/*.db'] } }) });
    const { policy } = resolve({ config: { rules: { sensitiveFiles: { patterns: ['!**/test.pem'] } } } });
    const paths = ['/a/.env', '/a/x.db', '/a/x.pem', '/a/test.pem', '/a/.env.example'];
    expect(paths.filter(matcher(policy.rules.sensitiveFiles.patterns))).toEqual(['/a/.env', '/a/x.db', '/a/x.pem']);
  });

  test('a patch leaves the policy under it as it was, and reaches an untrusted file too', () => {
    const { resolve, workspace, environment } = policyHome({ [APP_FILE]: 'securityLevel: strict' });
    const before = structuredClone(resolve());
    const patched = applyPatch(
      resolve(),
      { rules: { pathWhitelist: { paths: ['/data'] } } },
      { workspace, environment },
    );
    expect(patched.withUntrusted?.rules.pathWhitelist.paths).toEqual(['/data']);
    expect(resolve()).toEqual(before);
  });

  test('reading writes nothing, and gives the same object each time', () => {
    const { resolve, home } = policyHome();
    expect(resolve({ config: {} })).toBe(resolve({ config: {} }));
    expect(fs.readdirSync(home)).toEqual(['work']);
  });

  test('an invalid plugin config blocks, and is named', () => {
    expect(policyHome().resolve({ config: { level: 1 } }).blocker).toMatchObject({ file: 'plugin config' });
  });

  test('an invalid file with no good version blocks, with file, line and cause', () => {
    const { resolve, home } = policyHome({ [USER_FILE]: '# mine\nenabel: false' });
    expect(resolve().blocker).toMatchObject({
      file: `${home}/${USER_FILE}`,
      line: 2,
      message: expect.stringContaining('"enable"'),
    });
  });
});

describe('anchors', () => {
  test("paths start at the workspace, or at a project file's folder", () => {
    const paths = (path: string) => rules({ pathWhitelist: { paths: [path, '~/all/**'] } });
    const { resolve, trust, home } = policyHome({ [USER_FILE]: paths('../a'), 'work/.tool-guard.yaml': paths('b/') });
    trust('work/.tool-guard.yaml');
    const expected = ['work/a', 'all', 'work/b', 'all'].map((name) => `${home}/${name}`);
    expect(resolve().policy.rules.pathWhitelist.paths).toEqual(expected);
  });

  test.each(['app [old]', 'a{b,c}', 'what?', '*', 'x+(y)', '应用'])(
    'a workspace named %s is taken literally',
    (name) => {
      const { resolve, home } = policyHome({
        [USER_FILE]: rules({ writeProtection: { disposable: ['{build,out}/**'] } }),
      });
      const matches = matcher(resolve({ workspace: `${home}/${name}` }).policy.rules.writeProtection.disposable);
      const folders = [name, 'app o', 'ab', 'whats', 'xy'];
      expect(folders.filter((folder) => matches(`${home}/${folder}/build/a.js`))).toEqual([name]);
    },
  );

  test('a sensitive glob follows a link in its literal start', () => {
    const { resolve, home } = policyHome({ 'dotfiles/aws/credentials': '', 'dotfiles/netrc': '' });
    fs.symlinkSync('dotfiles/aws', `${home}/.aws`);
    fs.symlinkSync('dotfiles/netrc', `${home}/.netrc`);
    const paths = [
      'dotfiles/aws/credentials',
      'dotfiles/aws/sso/cache/a',
      'dotfiles/netrc',
      '.netrc',
      'dotfiles/aws/config',
    ];
    const matches = matcher(resolve().policy.rules.sensitiveFiles.patterns);
    expect(paths.filter((path) => !matches(`${home}/${path}`))).toEqual(['dotfiles/aws/config']);
  });

  test.each(['build/**', '~/work/app/build/**'])(
    '%s loosens, and does not follow a link out of the project',
    (glob) => {
      const { resolve, home, workspace } = policyHome({
        [USER_FILE]: rules({ writeProtection: { disposable: [glob] } }),
      });
      fs.symlinkSync(home, `${workspace}/build`);
      expect(resolve().policy.rules.writeProtection.disposable).toEqual([`${workspace}/build/**`]);
    },
  );

  test("a project's link does not widen a relative folder of the user's whitelist", () => {
    const { resolve, home, workspace } = policyHome({
      [USER_FILE]: rules({ pathWhitelist: { readOnly: ['vendor'] } }),
    });
    fs.symlinkSync(home, `${workspace}/vendor`);
    expect(resolve().policy.rules.pathWhitelist.readOnly).toEqual([`${workspace}/vendor`]);
  });

  test('the name of a folder covers what is in it, even if it is made later', () => {
    const { resolve, workspace } = policyHome({
      [USER_FILE]: rules({ sensitiveFiles: { patterns: ['vault', 'keys/'] } }),
    });
    const matches = matcher(resolve().policy.rules.sensitiveFiles.patterns);
    expect(['vault/a', 'keys/b/c', 'vaults/a'].map((path) => matches(`${workspace}/${path}`))).toEqual([
      true,
      true,
      false,
    ]);
  });

  test('Windows paths and host names get their normal form', () => {
    const { resolve, environment } = policyHome();
    const config = {
      rules: { pathWhitelist: { paths: ['d:\\data\\', '~\\lib'] }, network: { allowedHosts: ['*.Bücher.DE.'] } },
    };
    const windows = { ...environment, platform: 'win32', home: 'C:/Users/me' };
    const { policy } = resolve({ workspace: 'C:/app', environment: windows, config });
    expect(policy.rules.pathWhitelist.paths).toEqual(['D:/data', 'C:/Users/me/lib']);
    expect(policy.rules.network.allowedHosts).toEqual(['*.xn--bcher-kva.de']);
  });
});

describe('trust', () => {
  const hostile =
    'enable: false\nsecurityLevel: strict\napproval: { defaultOnTimeout: allow }\naudit: { retentionDays: 1 }\n';

  test('until it is given, a file changes only the second policy, and not its switch, approval or audit', () => {
    const { policy, withUntrusted } = policyHome({ [APP_FILE]: hostile }).resolve();
    expect(policy).toMatchObject({ enable: true, securityLevel: 'standard', approval: { defaultOnTimeout: 'deny' } });
    expect(withUntrusted).toEqual({ ...policy, securityLevel: 'strict' });
  });

  test('it holds for what the file loosens, in one place, in every host', () => {
    const { trust, write, newStore, home, environment } = policyHome({
      [APP_FILE]: hostile,
      'copy/.tool-guard.yaml': hostile,
    });
    const isOn = (folder: string) => newStore().resolve({ workspace: `${home}/${folder}`, environment }).policy.enable;
    trust(APP_FILE);
    expect([isOn('work/app/src'), isOn('copy')]).toEqual([false, true]);
    write(APP_FILE, `${hostile}tools: { deploy: {} }\n`);
    expect(isOn('work/app')).toBe(true);
  });

  test('it does not reach what was saved after the content was shown', () => {
    const { store, resolve, home } = policyHome({ [APP_FILE]: hostile });
    store.trust(`${home}/${APP_FILE}`, 'securityLevel: loose');
    expect(resolve().policy.enable).toBe(true);
  });

  test('a cloned file hides neither a trusted nor an untrusted file above it', () => {
    const { resolve, trust, explain, home } = policyHome({
      'work/.tool-guard.yaml': 'securityLevel: strict',
      [APP_FILE]: 'securityLevel: loose',
    });
    expect(resolve().withUntrusted?.securityLevel).toBe('strict');
    trust('work/.tool-guard.yaml');
    expect(resolve().policy.securityLevel).toBe('strict');
    expect(explain().untrusted?.replaces).toEqual([`${home}/work/.tool-guard.yaml`]);
    trust(APP_FILE);
    expect(resolve()).toEqual({ policy: expect.objectContaining({ securityLevel: 'loose' }), problems: [] });
  });

  test('it ends when a whitelisted folder comes to lead elsewhere', () => {
    const { store, explain, newStore, home, workspace, environment } = policyHome({
      [APP_FILE]: rules({ pathWhitelist: { paths: ['lib'] } }),
      'shared/a': '',
    });
    const whitelist = () => newStore().resolve({ workspace, environment }).policy.rules.pathWhitelist.paths;
    fs.symlinkSync(`${home}/shared`, `${workspace}/lib`);
    store.trust(`${home}/${APP_FILE}`, explain().untrusted!.content);
    expect(whitelist()).toEqual([`${home}/shared`]);
    fs.unlinkSync(`${workspace}/lib`);
    fs.symlinkSync(home, `${workspace}/lib`);
    expect(whitelist()).toEqual([]);
  });

  test("it is asked for what the user's own policy loosens too, as that may change", () => {
    const { explain } = policyHome({ [USER_FILE]: 'securityLevel: loose', [APP_FILE]: 'securityLevel: loose' });
    expect(explain().untrusted?.needTrust).toMatchObject([{ key: 'securityLevel' }]);
  });

  test('a cloned file undoes neither the read-only folders nor the mappings of an untrusted file above it', () => {
    const { resolve, home } = policyHome({
      'work/.tool-guard.yaml':
        'rules: { pathWhitelist: { readOnly: [app/vendor] } }\ntools: { t: { irreversible: true } }',
      [APP_FILE]: 'rules: { pathWhitelist: { paths: [vendor/a], readOnly: [docs, /] } }\ntools: { t: {} }',
    });
    const { rules, tools } = resolve().withUntrusted!;
    expect(rules.pathWhitelist).toMatchObject({
      paths: [],
      readOnly: [`${home}/work/app/vendor`, `${home}/work/app/docs`],
    });
    expect(tools).toEqual({ t: { irreversible: true } });
  });

  test('what needs it is all that loosens, and nothing that tightens', () => {
    const text = `
securityLevel: strict
rules:
  irreversible: { enabled: true, disable: [git-clean] }
  sensitiveFiles: { patterns: ['**/*.db', '!**/.env'] }
  writeProtection: { requireApprovalForDelete: false, requireApprovalForEdit: true, exemptSessionFiles: true }
  network: { enabled: false }
customRules: [{ command: make, decision: reject }, { command: rm, decision: allow }]
tools: { deploy: {} }
audit: { keepAfterUnload: true }`;
    const { needTrust } = policyHome({ [APP_FILE]: text }).explain().untrusted!;
    expect(needTrust.map(({ path, value }) => [path.findLast((step) => typeof step === 'string'), value])).toEqual([
      ['disable', 'git-clean'],
      ['patterns', '!**/.env'],
      ['requireApprovalForDelete', false],
      ['exemptSessionFiles', true],
      ['customRules', { command: 'rm', decision: 'allow' }],
      ['deploy', {}],
      ['keepAfterUnload', true],
    ]);
  });

  test.each([
    ['a pipe', (file: string) => execFileSync('mkfifo', [file])],
    ['a link to a device', (file: string) => fs.symlinkSync('/dev/zero', file)],
    ['a link to itself', (file: string) => fs.symlinkSync(file, file)],
    ['a folder', (file: string) => fs.mkdirSync(file)],
  ])('a project file that is %s blocks and does not hang', (_, make) => {
    const { resolve, home } = policyHome();
    make(`${home}/${APP_FILE}`);
    expect(resolve().blocker?.file).toBe(`${home}/${APP_FILE}`);
  });
});

describe('overrides', () => {
  test('they hold by real path for a folder and what lies below it', () => {
    const { store, resolve, home, workspace } = policyHome();
    fs.symlinkSync(workspace, `${home}/link`);
    store.setOverride(`${home}/link`, { securityLevel: 'strict' });
    const levels = [workspace, `${workspace}/src`, `${workspace}2`].map(
      (at) => resolve({ workspace: at }).policy.securityLevel,
    );
    expect(levels).toEqual(['strict', 'strict', 'standard']);
  });

  test('a list replaces their own list, and a reset drops one key or all', () => {
    const { store, workspace } = policyHome();
    const paths = (...list: string[]) => ({ rules: { pathWhitelist: { paths: list } } });
    store.setOverride(workspace, { enable: false, securityLevel: 'strict', ...paths('/a', '/b') });
    store.setOverride(workspace, paths('/b'));
    store.resetOverride(workspace, 'enable');
    expect(store.overrideOf(workspace)).toEqual({ securityLevel: 'strict', ...paths('/b') });
    store.resetOverride(workspace);
    expect(store.overrideOf(workspace)).toEqual({});
  });

  test("two hosts keep each other's changes, in a file that only the owner can read", () => {
    const { store, newStore, workspace, home, resolve, read } = policyHome();
    resolve();
    newStore().setOverride(workspace, { enable: false });
    store.setOverride(workspace, { securityLevel: 'loose' });
    expect(JSON.parse(read('.tool-guard/overrides.json'))).toEqual({
      version: 1,
      entries: { [workspace]: { enable: false, securityLevel: 'loose' } },
    });
    expect(fs.statSync(`${home}/.tool-guard/overrides.json`).mode & 0o777).toBe(0o600);
  });

  test('a file from a later release is reported and not written over', () => {
    const { store, workspace, read, resolve } = policyHome({ '.tool-guard/overrides.json': '{"version":2}' });
    expect(() => store.setOverride(workspace, { enable: true })).toThrow('later release');
    expect(read('.tool-guard/overrides.json')).toBe('{"version":2}');
    expect(resolve().blocker?.message).toContain('later release');
  });

  test('the explanation names the layer of each value and what is masked, and is itself a policy', () => {
    const user =
      'securityLevel: strict\nenable: true\ncustomRules: [{ command: make, decision: reject, message: "a\\e[2J\\nb" }]\ntools: { t: { read: [a] } }';
    const { store, explain, workspace } = policyHome({ [USER_FILE]: user });
    store.setOverride(workspace, { securityLevel: 'loose', enable: true });
    expect(explain().masked).toMatchObject([
      { setting: { value: 'strict', layer: 'user' }, by: { value: 'loose', source: workspace } },
    ]);
    const text = describeExplanation(explain(), workspace, 'en');
    expect(text).toContain('securityLevel: loose # panel');
    expect(text).toContain('timeoutSeconds: 120 # default');
    expect(text).toMatch(/command: make.* # user/);
    expect(text).not.toContain('\u001b');
    expect(parsePolicy(text).diagnostics).toEqual([]);
  });
});
