import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import os from 'node:os';
import { text } from 'node:stream/consumers';
import { SearchService } from '../../src/audit/search.service';
import { useCasino } from '../support/casino';
import { ok } from '../support/client';
import { scratchFolder } from '../support/database';

const casino = useCasino();
const folder = scratchFolder();

beforeAll(async () => {
  ok(await casino.operator.deposit('Åse', 1));
  await casino.sql(`
    INSERT INTO ledger SELECT copy.* FROM ledger original, generate_series(2, 1200) n,
    jsonb_populate_record(original, jsonb_build_object('number', n, 'id', md5(n::text), 'key_hash', null)) copy`);
});

beforeEach(() => {
  mkdirSync(folder, { recursive: true });
  jest.spyOn(os, 'tmpdir').mockReturnValue(folder);
});

afterEach(() => {
  jest.restoreAllMocks();
  expect(readdirSync(folder)).toEqual([]);
  rmSync(folder, { recursive: true });
});

async function download(version, header = '', file = 'entries.csv') {
  const socket = connect(new URL(casino.url).port, '127.0.0.1');
  socket.write(
    `GET /audit/${file} HTTP/${version}\r\nHost: casino\r\nConnection: close\r\n${header}` +
      `Authorization: Bearer ${casino.operator.credential}\r\n\r\n`,
  );
  const [, head, body] = /^(.*?)\r\n\r\n(.*)$/s.exec(await text(socket));
  return { head, body };
}

/** Runs `work` in place of the read of the file's second page. */
function onSecondPage(work) {
  const service = casino.app.get(SearchService);
  const download = service.download.bind(service);
  jest.spyOn(service, 'download').mockImplementationOnce((ctx, filter, file, search) => {
    const pages = jest
      .fn(search)
      .mockImplementationOnce(search)
      .mockImplementationOnce(async (...given) => (await work(), search(...given)));
    return download(ctx, filter, file, pages);
  });
}

describe.each([
  ['directly', '1.0', ''],
  ['at a proxy', '1.1', 'Via: HTTP/1.0 ventuno\r\n'],
  ['at an earlier proxy', '1.1', 'Via: 1.1 cdn, 1.0 squid, HTTP/1.1 ventuno\r\n'],
])('a download that is asked for in HTTP/1.0 %s', (_, version, header) => {
  it('states its length', async () => {
    const { head, body } = await download(version, header);

    expect(body).toBe(await casino.operator.read('/audit/entries.csv'));
    expect(head).toContain(`content-length: ${Buffer.byteLength(body)}\r\n`);
  });

  it('is an error, and no file, if it breaks midway', async () => {
    onSecondPage(() => Promise.reject(new Error('a fault')));
    const { head, body } = await download(version, header);

    expect(head).not.toContain('attachment');
    expect(JSON.parse(body)).toMatchObject({ status: 500, code: 'internal_error' });
  });
});

it('refuses one that takes too long to make, and says how to get it', async () => {
  const now = performance.now.bind(performance);
  onSecondPage(() => jest.spyOn(performance, 'now').mockImplementation(() => now() + 46_000));

  expect(JSON.parse((await download('1.0')).body)).toMatchObject({
    code: 'invalid_request',
    detail: expect.stringContaining('proxy_http_version 1.1'),
  });
});

it('sends a slow export of a whole log without a length, because its checkpoint states its size', async () => {
  const whole = await casino.operator.read('/audit/books/export');
  const now = performance.now.bind(performance);
  jest.spyOn(os, 'tmpdir').mockImplementation(() => {
    jest.spyOn(performance, 'now').mockImplementation(() => now() + 60_000);
    return folder;
  });
  const { head, body } = await download('1.0', '', 'books/export');

  expect(head).toMatch(/^HTTP\/1.1 200/);
  expect(head).not.toMatch(/content-length/i);
  expect(body.split('\n').slice(1)).toEqual(whole.split('\n').slice(1));
});

it('sends a download in chunks, as it is made, when every hop speaks HTTP/1.1', async () => {
  const { head } = await download('1.1', 'Via: 1.1 proxy-1.0 (cache/1.0 beta)\r\n');
  expect(head).toContain('Transfer-Encoding: chunked');
});
