import { parseNote, signCheckpoint, verifyNote } from '../../src/evidence/checkpoint';
import { parseVerifierKey } from '../../src/evidence/note';
import { verifyEd25519 } from '../../src/infra/crypto/ed25519';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { createSigningKey } from '../../src/log/signing-key';
import { digest, signer } from './sample-log';

const checkpoint = { origin: 'ventuno/acme', size: 2 ** 40, root: Uint8Array.from(digest('root')) };
const signed = signCheckpoint(nodeHashes, signer, checkpoint);
const key = parseVerifierKey(nodeHashes, signed.verifierKey);
const stranger = createSigningKey(digest('stranger'));

/** The text with each character in turn changed, and left out. */
const editsOf = (text) =>
  [...text].flatMap((character, i) =>
    [String.fromCharCode(character.charCodeAt(0) + 1), ''].map(
      (other) => text.slice(0, i) + other + text.slice(i + 1),
    ),
  );

it('derives the key of the first test in RFC 8032', () => {
  const seed = '9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60';
  expect(createSigningKey(Buffer.from(seed, 'hex')).publicKey.toString('hex')).toBe(
    'd75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a',
  );
});

it('writes the note and key as C2SP lays them out', () => {
  const rootHash = digest('root').toString('base64');
  const body = `ventuno/acme\n1099511627776\n${rootHash}\n`;
  const typedKey = Buffer.concat([Buffer.of(1), signer.publicKey]);
  const keyId = digest(Buffer.concat([Buffer.from('ventuno/acme\n'), typedKey])).subarray(0, 4);
  const signature = Buffer.concat([keyId, signer.sign(Buffer.from(body))]).toString('base64');

  expect(signed).toEqual({
    size: 2 ** 40,
    rootHash,
    note: `${body}\n— ventuno/acme ${signature}\n`,
    verifierKey: `ventuno/acme+${keyId.toString('hex')}+${typedKey.toString('base64')}`,
  });
});

it("accepts its own note, with a witness's signature too", () => {
  const witnessed = `${signed.note}— witness.example ${digest('w').toString('base64')}\n`;
  expect(verifyNote(verifyEd25519, key, signed.note)).toEqual(checkpoint);
  expect(verifyNote(verifyEd25519, key, witnessed)).toEqual(checkpoint);
});

it('rejects every edit of one character in a note or a key', () => {
  expect(editsOf(signed.note).filter((note) => verifyNote(verifyEd25519, key, note))).toEqual([]);
  expect(editsOf(signed.verifierKey).filter((k) => parseVerifierKey(nodeHashes, k))).toEqual([]);
});

it("rejects another signer's note, even under the right key id, and another origin's", () => {
  const notes = [
    signCheckpoint(nodeHashes, stranger, checkpoint),
    signCheckpoint(nodeHashes, { ...stranger, publicKey: signer.publicKey }, checkpoint),
    signCheckpoint(nodeHashes, signer, { ...checkpoint, origin: 'ventuno/other' }),
  ];
  for (const { note } of notes) expect(verifyNote(verifyEd25519, key, note)).toBeNull();
});

it.each(['a b', 'a+b', 'a\nb', ''])('refuses to sign for the origin %j', (origin) => {
  expect(() => signCheckpoint(nodeHashes, signer, { ...checkpoint, origin })).toThrow(RangeError);
});

it('takes no checkpoint of one log for the other’s, though one key signs both', () => {
  const books = { ...checkpoint, origin: 'ventuno/acme/books' };
  const { note } = signCheckpoint(nodeHashes, signer, books, 'ventuno/acme');
  expect(verifyNote(verifyEd25519, key, note, 'books')).toEqual(books);
  expect(verifyNote(verifyEd25519, key, note)).toBeNull();
  expect(verifyNote(verifyEd25519, key, signed.note, 'books')).toBeNull();
});

it.each([
  ['ventuno/acme\n', 'a line\nventuno/acme\n'],
  ['ventuno/acme\n', 'ventuno acme\n'],
  ['1099511627776', '01'],
  ['1099511627776', '9'.repeat(16)],
  [signed.rootHash, 'AAAA'],
  [signed.rootHash, `${signed.rootHash}\nmore`],
  ['\n\n', '\n\nwords\n'],
  [/$/, 'words'],
])('reads no checkpoint in a note whose %j is %j', (part, other) => {
  expect(parseNote(signed.note.replace(part, other))).toBeNull();
});
