import { browserHashes, nullOn, verifyInBrowser } from '#client';
import {
  cosignatureOn,
  type LogName,
  originUnder,
  parseNote,
  parseWitnessKey,
} from '../../../evidence';
import { Facts } from '../../common/facts';
import { Icon } from '../../common/icon';
import { useLoaded } from '../../common/loading';
import { saveFile } from '../../common/save';
import { api, read } from '../access';
import { count } from '../format';
import { Banner, type BannerProps, Download, Panel, Progress } from '../parts';
import { formatTime } from '../zone';
import { isBehind } from './now';

const LOGS = {
  rounds: {
    title: 'The log',
    holds: 'Every ended round.',
    sealed: 'Rounds sealed',
    file: 'log',
    path: '/audit',
  },
  books: {
    title: 'The books',
    holds: 'All else: transfers, changes and replaced seeds.',
    sealed: 'Entries sealed',
    file: 'books',
    path: '/audit/books',
  },
} as const;

/** Checks each witness's signature on the latest cosigned checkpoint, in this browser. */
async function cosignaturesOn(log: LogName): Promise<BannerProps[]> {
  const witnesses = (await read(api.GET('/audit/status'))).witnesses.filter(
    (each) => each.log === log,
  );
  if (witnesses.length === 0) return [];
  const params = { query: { witnessed: true } };
  const checkpoint = await read(api.GET(`${LOGS[log].path}/checkpoint`, { params })).catch(
    nullOn('not_found', 'not_sealed'),
  );
  // A witness may serve many logs, so check that the signed note names this log.
  const noted = checkpoint && parseNote(checkpoint.note);
  const isOfLog =
    noted && noted.origin === originUnder(checkpoint.verifierKey.split('+', 1).join(), log);
  return witnesses.map((witness) => {
    const { key: name, refusal, size, cosignedAt } = witness;
    const key = parseWitnessKey(browserHashes, name);
    const signed = key && isOfLog && cosignatureOn(verifyInBrowser, key, checkpoint.note);
    const banner = (tone: BannerProps['tone'], title: string) => ({
      tone,
      title,
      children: <code>{name}</code>,
    });
    if (refusal) return banner('failed', `A witness refuses to cosign: ${refusal}`);
    if (signed && !isBehind(witness)) {
      const at = formatTime(new Date(signed.time * 1000).toISOString());
      return banner(
        'passed',
        `Cosigned at size ${count(noted.size)}, ${at}. This browser checked the signature.`,
      );
    }
    if (size === null) return banner('warning', 'A witness has cosigned nothing yet');
    return !signed && size === checkpoint?.size
      ? banner('failed', 'A witness’s cosignature does not verify')
      : banner(
          'warning',
          `A witness is behind: it last cosigned size ${count(size)}, ${formatTime(cosignedAt)}`,
        );
  });
}

function Log({ log }: { log: LogName }) {
  const { title, holds, sealed, file, path } = LOGS[log];
  const loading = useLoaded(() => read(api.GET(`${path}/checkpoint`)));
  const cosignatures = useLoaded(() => cosignaturesOn(log));
  const checkpoint = loading.data;
  return (
    <Panel title={title}>
      <p>{holds}</p>
      <Progress of={loading} />
      {checkpoint && (
        <Facts
          of={[
            [sealed, count(checkpoint.size)],
            ['Root hash', <code>{checkpoint.rootHash}</code>],
            ['Verifier key', <code>{checkpoint.verifierKey}</code>],
            ['Signed note', <pre>{checkpoint.note}</pre>],
          ]}
        />
      )}
      <Progress of={cosignatures} />
      {cosignatures.data?.map((banner, place) => (
        <Banner key={place} {...banner} />
      ))}
      {cosignatures.data?.length === 0 && <p class="muted">No witness cosigns it.</p>}
      <div class="row">
        {checkpoint && (
          <button
            type="button"
            class="button"
            onClick={() =>
              saveFile(`${file}-checkpoint.json`, new Blob([JSON.stringify(checkpoint)]))
            }
          >
            <Icon name="download" />
            This checkpoint
          </button>
        )}
        <Download
          file={`${file}.ndjson`}
          from={() => api.GET(`${path}/export`, { parseAs: 'blob' })}
        >{`The whole ${file}`}</Download>
      </div>
    </Panel>
  );
}

export const Evidence = () => (
  <>
    <h1>Evidence</h1>
    <Panel title="Checking it">
      <p>Check both with no server or database:</p>
      <pre>
        ventuno verify log.ndjson --books books.ndjson --key VERIFIER_KEY --since
        log-checkpoint.json
      </pre>
      <p class="muted">
        Keep the checkpoints somewhere that the operator cannot reach. A log that is rewritten later
        shows only against a checkpoint that you kept, or to a witness. The witnesses’ keys below
        are the server’s word: compare them with their owners’.
      </p>
      <div class="row">
        <Download file="ledger.csv" from={() => api.GET('/audit/entries.csv', { parseAs: 'blob' })}>
          The whole ledger as CSV
        </Download>
      </div>
    </Panel>
    <Log log="rounds" />
    <Log log="books" />
  </>
);
