import { AllowedHosts } from '../../src/infra/config/allowed-hosts';

const hosts = new AllowedHosts(' Wallet.example, hooks.example:8443\n[::1]:443,bücher.example, ');

it.each([
  'https://wallet.example',
  'http://WALLET.example:81/path',
  'https://hooks.example:8443/a',
  'https://[0:0:0:0:0:0:0:1]/',
  'https://xn--bcher-kva.example',
])('allows %s', (url) => expect(hosts.allows(url)).toBe(true));

it.each([
  'https://hooks.example',
  'https://a.wallet.example',
  'https://wallet.example.other.example',
  'https://wallet.example@other.example',
  'https://other.example/wallet.example',
  'https://other.example#@wallet.example',
  'http://[::1]/',
])('does not allow %s', (url) => expect(hosts.allows(url)).toBe(false));

it('allows nothing by default', () =>
  expect(new AllowedHosts().allows('http://127.0.0.1')).toBe(false));

it.each([
  'https://wallet.example',
  '*.example',
  'wallet.example/path',
  'wallet.example:99999',
  '::1',
])('refuses the entry %s by name', (entry) =>
  expect(() => new AllowedHosts(entry)).toThrow(`"${entry}"`),
);

it('refuses plain http to another machine, unless the request accepts that', () => {
  const url = 'http://wallet.example';
  expect(() => hosts.check({ url })).toThrow('plain http');
  expect(() => hosts.check({ url, insecure: true })).not.toThrow();
  expect(() => hosts.check({ url: 'http://other.example', insecure: true })).toThrow(
    'VENTUNO_ALLOWED_HOSTS',
  );
});
