import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { singleDeck, sixDeck } from '../../src/game/engine/games';
import { rulesFrom } from '../../src/lab/game-source';
import { packagePath } from '../../src/infra/common/package-root';
import { UsageError } from '../../src/infra/common/usage-error';

const folder = mkdtempSync(join(tmpdir(), 'ventuno-rules-'));
afterAll(() => rmSync(folder, { recursive: true }));

function read(content) {
  const path = join(folder, 'rules.json');
  const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
  writeFileSync(path, isRaw ? content : JSON.stringify(content));
  return rulesFrom(path);
}

const windowsText = `${JSON.stringify(singleDeck, null, 2)}\n`.replaceAll('\n', '\r\n');

describe('reading a game', () => {
  it('takes an id, whole rules, or changes as POST /games does', async () => {
    expect(await rulesFrom('single-deck')).toEqual(singleDeck);
    expect(await read(singleDeck)).toEqual(singleDeck);
    expect(await read({ rules: { decks: 2, maxHands: null } })).toEqual({ ...sixDeck, decks: 2 });
    const game = { id: 'two', name: '"id": {', basedOn: 'single-deck', rules: { decks: 2 } };
    expect(await read(game)).toEqual({ ...singleDeck, decks: 2 });
  });

  it.each(['NewGame', 'GameSetup'])('takes every field of the API’s %s', async (schema) => {
    const document = JSON.parse(readFileSync(packagePath('openapi/openapi.json'), 'utf8'));
    const { properties } = document.components.schemas[schema];
    const fields = Object.fromEntries(Object.keys(properties).map((field) => [field, null]));
    expect(await read({ ...fields, rules: { decks: 2 } })).toEqual({ ...sixDeck, decks: 2 });
  });

  it('takes the Charlie rule, or 0 for none', async () => {
    const charlie = { ...sixDeck, charlieCards: 6 };
    for (const game of [charlie, { rules: { charlieCards: 6 } }])
      expect(await read(game)).toEqual(charlie);
    expect(await read({ rules: { charlieCards: 0 } })).toEqual(sixDeck);
    await expect(read({ rules: { charlieCards: 4 } })).rejects.toThrow('from 5 to 8');
  });

  it('takes side bets beside the rules or among them', async () => {
    const sideBets = [{ kind: 'pair', pays: { identical: 25, sameColour: 12, mixed: 6 } }];
    for (const game of [
      { sideBets },
      { rules: { sideBets } },
      { ...sixDeck, sideBets },
      { rules: { ...sixDeck, sideBets }, sideBets },
    ])
      expect(await read(game)).toEqual({ ...sixDeck, sideBets });
    for (const game of [{ sideBets: [] }, { ...sixDeck, sideBets: [] }])
      expect(await read(game)).toEqual(sixDeck);
  });

  it.each([
    ['UTF-8 with a mark', Buffer.from(`\uFEFF${windowsText}`)],
    ['UTF-16', Buffer.from(`\uFEFF${windowsText}`, 'utf16le')],

    ['big-endian UTF-16', Buffer.from(`\uFEFF${windowsText}`, 'utf16le').swap16()],
  ])('reads %s', async (_, bytes) => {
    expect(await read(bytes)).toEqual(singleDeck);
  });

  it.each([
    [Buffer.from(windowsText, 'utf16le'), 'without a byte-order mark'],
    [{ rules: { dekcs: 2 } }, 'dekcs is not a rule'],
    [{ rules: { dekcs: null } }, 'dekcs is not a rule'],
    [{ rules: { decks: 9 } }, 'decks must be a whole number from 1 to 8'],
    [{ rules: { decks: '2' } }, 'decks must be'],
    [{ rules: { surrender: true } }, 'surrender needs holeCard'],
    [{ basedon: 'single-deck', rules: {} }, 'basedon is not a field'],
    [{ basedOn: 'nine-deck', rules: {} }, 'basedOn must be one of'],
    [{ sideBets: [{ kind: 'lucky' }] }, 'kind must be one of pair, poker, not lucky'],
    [{ sideBets: [{ kind: 'pair', pays: { flush: 5 } }] }, 'flush is not a line of pair'],
    [{ sideBets: 'pair' }, 'sideBets must be a list'],
    [{ sideBets: [], rules: { sideBets: [{}] } }, 'sideBets must be the same as rules.sideBets'],
    [{ rules: [] }, 'rules must be an object'],
    [{ ...sixDeck, decks: undefined }, 'missing decks'],
    [{ rules: { '\u001b[2J': 1 } }, '\\u001b[2J is not a rule'],
    ['{"rules":{"__proto__":{}}}', '__proto__ is not a rule'],
    ['{"rules":{"decks":1,"decks":8}}', 'decks is given twice'],
    [[], 'must hold a JSON object'],
    ['null', 'must hold a JSON object'],
    ['{"decks": 6,}', 'not JSON'],
    ['', 'empty'],
  ])('refuses %j', async (content, message) => {
    const error = await read(content).catch((refusal) => refusal);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toContain(message);
  });

  it('names a wrong id, a folder and an oversized file', async () => {
    await expect(rulesFrom('sixdeck')).rejects.toThrow('neither a file nor a built-in game');
    await expect(rulesFrom(folder)).rejects.toThrow('a folder');
    await expect(read(' '.repeat(70_000))).rejects.toThrow('too large');
  });
});
