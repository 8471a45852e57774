// A witness written from the C2SP specifications and RFC 9162, which shares no code with the program.
import { createHash, createPublicKey, generateKeyPairSync, sign, verify } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

export const sha256 = (...parts) =>
  createHash('sha256')
    .update(Buffer.concat(parts.map((part) => Buffer.from(part))))
    .digest();

/** The text of a note, if it has a good signature by this verifier key. */
export function openNote(note, verifierKey) {
  const [, name, id, encoded] = /^([^+]+)\+([^+]+)\+(.+)$/.exec(verifierKey);
  const x = Buffer.from(encoded, 'base64').subarray(1).toString('base64url');
  const key = createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x }, format: 'jwk' });
  const body = note.slice(0, note.lastIndexOf('\n\n') + 1);
  const isSigned = note
    .slice(body.length)
    .split('\n')
    .some((line) => {
      const bytes = Buffer.from(line.split(' ')[2] ?? '', 'base64');
      return (
        line.startsWith(`— ${name} `) &&
        bytes.toString('hex', 0, 4) === id &&
        verify(null, Buffer.from(body), key, bytes.subarray(4))
      );
    });
  return isSigned ? body : null;
}

function extends_(old, now, proof) {
  if (old.size === 0 || old.size === now.size)
    return proof.length === 0 && (old.size === 0 || old.root.equals(now.root));
  const path = (old.size & (old.size - 1)) === 0 ? [old.root, ...proof] : proof;
  let [fn, sn] = [old.size - 1, now.size - 1];
  while (fn & 1) [fn, sn] = [fn >> 1, sn >> 1];
  let [fr, sr] = [path[0], path[0]];
  for (const hash of path.slice(1)) {
    if (sn === 0) return false;
    if (fn & 1 || fn === sn) {
      [fr, sr] = [sha256([1], hash, fr), sha256([1], hash, sr)];
      while (fn !== 0 && !(fn & 1)) [fn, sn] = [fn >> 1, sn >> 1];
    } else {
      sr = sha256([1], sr, hash);
    }
    [fn, sn] = [fn >> 1, sn >> 1];
  }
  return sn === 0 && fr.equals(old.root) && sr.equals(now.root);
}

/** Set `instead` to answer otherwise, and `secondsAgo` to date its cosignatures back. */
export async function startWitness(
  name,
  logKey,
  { port = 0, privateKey = generateKeyPairSync('ed25519').privateKey } = {},
) {
  const publicKey = createPublicKey(privateKey);
  const typed = Buffer.concat([
    Buffer.of(4),
    Buffer.from(publicKey.export({ format: 'jwk' }).x, 'base64url'),
  ]);
  const id = sha256(`${name}\n`, typed).subarray(0, 4);
  const witness = {
    key: `${name}+${id.toString('hex')}+${typed.toString('base64')}`,
    logKey,
    heads: new Map(),
    statuses: [],
    secondsAgo: 0,
    instead: null,
  };

  function answer(request) {
    const [[oldLine, ...proof], note] = [
      request.slice(0, request.indexOf('\n\n')).split('\n'),
      request.slice(request.indexOf('\n\n') + 2),
    ];
    const body = openNote(note, witness.logKey);
    if (!body) return [403, ''];
    const [origin, size, root] = body.split('\n');
    const now = { size: Number(size), root: Buffer.from(root, 'base64') };
    const old = witness.heads.get(origin) ?? { size: 0 };
    const oldSize = Number(/^old (0|[1-9]\d*)$/.exec(oldLine)[1]);
    if (oldSize > now.size) return [400, ''];
    if (oldSize !== old.size) return [409, `${old.size}\n`];
    if (
      !extends_(
        old,
        now,
        proof.map((hash) => Buffer.from(hash, 'base64')),
      )
    )
      return [422, ''];
    witness.heads.set(origin, now);
    const time = Buffer.alloc(8);
    time.writeBigUInt64BE(BigInt(Math.floor(Date.now() / 1000) - witness.secondsAgo));
    const signature = sign(
      null,
      Buffer.from(`cosignature/v1\ntime ${time.readBigUInt64BE()}\n${body}`),
      privateKey,
    );
    return [
      200,
      `— other.example AAAAAAAA\n— ${name} ${Buffer.concat([id, time, signature]).toString('base64')}\n`,
    ];
  }

  const server = createServer(async (request, response) => {
    const sent = await text(request);
    if (witness.instead) return witness.instead(response);
    const [status, body] = request.url === '/w/add-checkpoint' ? answer(sent) : [404, ''];
    witness.statuses.push(status);
    response
      .writeHead(status, status === 409 ? { 'Content-Type': 'text/x.tlog.size' } : {})
      .end(body);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return Object.assign(witness, {
    url: `http://127.0.0.1:${server.address().port}/w`,
    close: () => server.close().closeAllConnections(),
  });
}
