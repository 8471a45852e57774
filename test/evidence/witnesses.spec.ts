import { COSIGNATURE, verifierKeyOf } from '../../src/evidence/note';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { createSigningKey } from '../../src/log/signing-key';
import { faultsInCosignatures } from '../../src/verifier/log/cosignatures';
import { keysFrom, witnessesFrom } from '../../src/verifier/trust';
import { digest, exportOf } from './sample-log';

const { note, verifierKey } = exportOf([])[0].checkpoint;
const text = note.slice(0, note.indexOf('\n\n') + 1);
const witness = createSigningKey(digest('witness'));
const keyAs = (name, type = COSIGNATURE) =>
  verifierKeyOf(nodeHashes, name, witness.publicKey, type);
const key = keyAs('w');

function cosignature(time, signedTime = time) {
  const stamp = Buffer.alloc(8);
  stamp.writeBigUInt64BE(BigInt(time));
  const signature = witness.sign(Buffer.from(`cosignature/v1\ntime ${signedTime}\n${text}`));
  const id = Buffer.from(key.split('+')[1], 'hex');
  return `— w ${Buffer.concat([id, stamp, signature]).toString('base64')}\n`;
}

const now = () => Math.floor(Date.now() / 1000);
const aged = (seconds) => cosignature(now() - seconds);
const lacking = (lines, options) =>
  [...faultsInCosignatures(note + lines, witnessesFrom({ witness: [key], ...options }))]
    .map(({ message }) => message)
    .join();

it.each([
  [[3500], /^$/],
  [[3601], /0 of the witnesses cosigned it, and 1 must: w cosigned it 36\d\d s ago. Export with/],
  [[9000, 10, 8000], /^$/],
  [[-300], /^$/],
  [[-399], /w dated its cosignature 3\d\d s ahead/],
])('holds the latest of cosignatures %j seconds old to an hour', (ages, said) => {
  expect(lacking(ages.map(aged).join(''), { maxAge: 3600 })).toMatch(said);
  expect(lacking(ages.map(aged).join(''))).toBe('');
});

it('takes no cosignature that has no time or another, or is on no note', () => {
  for (const lines of [cosignature(0), cosignature(now(), 1), `${aged(0)}words`])
    expect(lacking(lines)).toContain('w has no valid cosignature');
});

it('knows a witness by its bytes, however its key is given', () => {
  expect(lacking(aged(0), { witness: [` ${keyAs('w', 1)}\n`], quorum: 1 })).toBe('');
  expect(() => witnessesFrom({ witness: [key, keyAs('alias')], quorum: 2 })).toThrow('only 1');
  expect(() => witnessesFrom({ maxAge: 60 })).toThrow('need at least one --witness');
  expect(() => keysFrom([verifierKey, keyAs('ventuno/other', 1)])).toThrow(
    'more than one operator',
  );
});
