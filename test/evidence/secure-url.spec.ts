import { Command } from 'commander';
import { addCommand as addAudit } from '../../src/cli/audit';
import { requireSecureUrl } from '../../src/cli/options';
import { addCommand as addWallet } from '../../src/cli/wallet';

it.each([
  'https://games.example',
  'http://localhost:3000',
  'http://127.0.0.1',
  'http://127.1',
  'http://[::1]:3000',
])('takes %s', (url) => {
  expect(() => requireSecureUrl({ url })).not.toThrow();
});

it.each([
  'http://games.example',
  'http://192.0.2.1:3000',
  'http://127.0.0.1.example',
  'http://localhost.example',
  'http://[2001:db8::1]',
])('takes %s only with --insecure', (url) => {
  expect(() => requireSecureUrl({ url })).toThrow('--insecure');
  expect(() => requireSecureUrl({ url, insecure: true })).not.toThrow();
});

it('is applied by audit', async () => {
  const program = new Command().exitOverride();
  addAudit(program);
  // The key is not a key, so no connection would be attempted even without the rule.
  const args = ['audit', '--url', 'http://games.example', '--state', 'unused', '--key', 'none'];
  await expect(program.parseAsync(args, { from: 'user' })).rejects.toThrow(
    'plain http to another machine',
  );
});

it.each([
  ['connect', '--operator', 'acme', '--secret-from-env'],
  ['check', '--player', 'tester'],
])('is applied by wallet %s', async (...args) => {
  const program = new Command().exitOverride();
  addWallet(program);
  // No secret is given, so no connection would be attempted even without the rule.
  const parsed = program.parseAsync(['wallet', ...args, '--url', 'http://games.example'], {
    from: 'user',
  });
  await expect(parsed).rejects.toThrow('plain http to another machine');
});
