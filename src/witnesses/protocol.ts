import { cosignatureOn, type VerifierKey } from '../evidence';
import { verifyEd25519 } from '../infra/crypto';
import { postOnce, USER_AGENT } from '../infra/http';

// The `add-checkpoint` call of C2SP tlog-witness.

export type WitnessAnswer =
  | { result: 'cosigned'; line: string }
  /** The size that the witness last cosigned is not the `oldSize` that was sent. */
  | { result: 'conflict'; size: number }
  | { result: 'refused'; cause: string }
  | { result: 'away'; cause: string };

export interface Submission {
  oldSize: number;
  proof: string[];
  note: string;
}

const TIMEOUT_SECONDS = 5;

const REFUSALS: Record<number, string | undefined> = {
  403: 'it does not trust the operator’s key',
  404: 'it does not know this log’s origin',
  422: 'the log does not extend what it has cosigned',
};

export const refused = (cause: string) => ({ result: 'refused', cause }) as const;

export async function submit(
  url: string,
  key: VerifierKey,
  { oldSize, proof, note }: Submission,
): Promise<WitnessAnswer> {
  const headers = { 'content-type': 'text/plain; charset=utf-8', 'user-agent': USER_AGENT };
  const body = [`old ${oldSize}`, ...proof, '', note].join('\n');
  const reply = await postOnce({ url: `${url}/add-checkpoint`, headers, body }, TIMEOUT_SECONDS);
  if ('cause' in reply) return { result: 'away', ...reply };
  const { status, text } = reply;
  if (status === 200) {
    const cosignature = cosignatureOn(verifyEd25519, key, note + text);
    if (cosignature) return { result: 'cosigned', line: cosignature.line };
    return refused('its reply has no valid cosignature by its key');
  }
  if (status === 409) {
    const size = /^\d{1,15}\n?$/.test(text) ? Number(text) : oldSize;
    if (size !== oldSize) return { result: 'conflict', size };
    // In earlier versions of the protocol, this answer means a different root for the same size.
    return refused('it has cosigned another checkpoint of this size (status 409)');
  }
  if (status >= 500 || status === 429 || status === 408)
    return { result: 'away', cause: `status ${status}` };
  return refused(`${REFUSALS[status] ?? 'it turned the request down'} (status ${status})`);
}
