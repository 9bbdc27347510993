import { describe, expect, it } from 'vitest';
import { findCredentials } from '../../../extension/secrets/shapes';

const filler = (length: number) => 'aB3dE5gH7j'.repeat(20).slice(0, length);
const found = (text: string) => findCredentials(text).map(({ start, end }) => text.slice(start, end));
const pem = (body: string, kind = 'RSA ') =>
  `-----BEGIN ${kind}PRIVATE KEY-----${body}-----END ${kind}PRIVATE KEY-----`;

describe('findCredentials', () => {
  it.each([
    ['DeepSeek', `sk-${'0123456789abcdef'.repeat(2)}`],
    ['Anthropic', `sk-ant-api03-${filler(93)}AA`],
    ['GitHub', `ghp_${filler(36)}`],
    ['GitLab', `glpat-${filler(20)}`],
    ['AWS', `AKIA${filler(16).toUpperCase()}`],
    ['Google', `AIza${filler(35)}`],
    ['Stripe', `sk_live_${filler(24)}`],
    ['Slack', `xoxb-1234567890-${filler(24)}`],
    ['npm', `npm_${filler(36)}`],
    ['Shopify', `shpat_${filler(32)}`],
    ['Groq', `gsk_${filler(52)}`],
    ['Linear', `lin_api_${filler(40)}`],
    ['JWT', `eyJ${filler(20)}.eyJ${filler(30)}.${filler(43)}`],
    ['PEM', pem(`\n${filler(64)}\n+${filler(63)}\nabc=\n`)],
    ['PEM in JSON', pem(`\\n${filler(64)}\\n${filler(8)}\\n`, '')],
    ['PEM on one line', pem(filler(64), 'OPENSSH ')],
    ['encrypted PEM', pem(`\r\nProc-Type: 4,ENCRYPTED\r\nDEK-Info: AES-128-CBC,0A1B\r\n\r\n${filler(64)}\r\n`)],
  ])('finds a credential of the kind %s, and no more', (_, credential) => {
    expect(found(`curl -d "x=${credential}" example.com`)).toEqual([credential]);
  });

  it.each([
    'git checkout 3f786850e387550fdab836ed7e6dc881de23001b',
    'pip install scikit-learn task-runner-2000-extended-edition',
    'cd sk-learn-compatible-estimators',
    'pytest tests/test_utils/test_version_2_of_the_parser.py::TestCase',
    'docker pull node@sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08',
    'grep -r -- "-----BEGIN RSA PRIVATE KEY-----" .',
    pem('\nrm -r docs\n'),
  ])('finds nothing in %j', (text) => {
    expect(found(text)).toEqual([]);
  });

  it('finds a private key that is cut short', () => {
    const key = `-----BEGIN PRIVATE KEY-----\n${filler(64)}`;
    expect(found(`${key}\nrm -r docs`)).toEqual([key]);
  });
});
