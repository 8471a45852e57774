import { Facts } from '../../common/facts';
import { Icon } from '../../common/icon';
import { useLoaded } from '../../common/loading';
import { save } from '../../common/save';
import { api, read } from '../access';
import { count } from '../format';
import { Download, Panel, Progress } from '../parts';

export function Evidence() {
  const loading = useLoaded(() => read(api.GET('/audit/checkpoint')), []);
  const checkpoint = loading.data;
  return (
    <>
      <h1>Evidence</h1>
      <Progress of={loading} />
      {checkpoint && (
        <Panel title="Checkpoint">
          <Facts
            of={[
              ['Rounds sealed', count(checkpoint.size)],
              ['Root hash', <code>{checkpoint.rootHash}</code>],
              ['Verifier key', <code>{checkpoint.verifierKey}</code>],
              ['Signed note', <pre>{checkpoint.note}</pre>],
            ]}
          />
          <p class="muted">
            Keep a copy somewhere that the operator cannot reach. A log that is rewritten later
            shows only against a checkpoint that you kept.
          </p>
          <div class="row">
            <button
              type="button"
              class="button"
              onClick={() => save('checkpoint.json', new Blob([JSON.stringify(checkpoint)]))}
            >
              <Icon name="download" />
              This checkpoint
            </button>
          </div>
        </Panel>
      )}
      <Panel title="The log">
        <p>Every ended round, under a signed checkpoint. Check it with no server or database:</p>
        <pre>ventuno verify log.ndjson --key VERIFIER_KEY --since checkpoint.json</pre>
        <div class="row">
          <Download file="log.ndjson" from={() => api.GET('/audit/export', { parseAs: 'blob' })}>
            The whole log
          </Download>
          <Download
            file="ledger.csv"
            from={() => api.GET('/audit/entries.csv', { parseAs: 'blob' })}
          >
            The whole ledger as CSV
          </Download>
        </div>
      </Panel>
    </>
  );
}
