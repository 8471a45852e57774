import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { useCasino } from '../support/casino';
import { ventuno } from '../support/program';
import { useHosts } from './host';

const casino = useCasino();
const openHost = useHosts(casino);

it('audits through the proxy that the environment names', async () => {
  const { auditor, afterwards } = await openHost();
  const { host, port } = new URL(casino.url);
  const asked = [];
  const proxy = createServer(({ url, headers }, response) => {
    asked.push(new URL(url).host);
    get({ host: '127.0.0.1', port, path: url.slice(casino.url.length), headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
  }).on('connect', ({ url }, socket) => {
    asked.push(url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  afterwards(() => proxy.close());
  const proxyUrl = `http://127.0.0.1:${proxy.address().port}`;
  async function audit(env, url = casino.url) {
    const { status, stderr } = await ventuno(
      ['audit', '--url', url, '--state', auditor.state, '--key', auditor.key],
      { VENTUNO_KEY: auditor.operator.credential, ...env },
    );
    return [status, [...new Set(asked.splice(0))], stderr];
  }

  expect(await audit({ HTTP_PROXY: proxyUrl })).toEqual([0, [host], '']);
  expect(await audit({ HTTP_PROXY: proxyUrl, NO_PROXY: '127.0.0.1' })).toEqual([0, [], '']);
  const secure = `127.0.0.1:${proxy.address().port}`;
  expect(await audit({ HTTPS_PROXY: proxyUrl }, `https://${secure}`)).toEqual([
    2,
    [secure],
    expect.stringContaining('Proxy response (403)'),
  ]);
  expect(await audit({ HTTP_PROXY: 'not a URL' })).toEqual([
    2,
    [],
    expect.stringContaining('HTTP_PROXY must be'),
  ]);
});
