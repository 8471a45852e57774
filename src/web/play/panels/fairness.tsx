import type { Round, Verification } from '#client';
import { Checks } from '../../common/checks';
import { Facts } from '../../common/facts';
import { clientSeed, isSeedValid, lastChecked } from '../state/fairness';
import { client } from '../state/server';
import { session, words } from '../state/session';
import { view } from '../state/view';
import { RoundEvidence, saveLines } from './round-evidence';

export function RoundCheck({ round, checks, verdict }: Verification & { round: Round }) {
  const text = words.value.fairness;
  const wasNoted = checks.some(({ name }) => name === 'seen');
  const { serverSeedHash, serverSeed, clientSeeds } = round.fairness;
  return (
    <>
      <Checks
        words={text}
        lines={checks.map(({ name, ok }) => ({ title: text.checks[name], ok }))}
      />
      {verdict === 'sandbox' && <p>{words.value.sandbox.notFair}</p>}
      {!wasNoted && <p class="muted">{text.unseen}</p>}
      <Facts
        of={[
          [words.value.history.round, <code>{round.id}</code>],
          [text.commitment, <code>{serverSeedHash}</code>],
          [text.serverSeed, <code>{serverSeed}</code>],
          [text.clientSeeds, <code>{clientSeeds.join(', ') || '–'}</code>],
        ]}
      />
      {session.value.table.mode === 'solo' && <RoundEvidence key={round.id} roundId={round.id} />}
    </>
  );
}

export function Fairness() {
  const text = words.value.fairness;
  const receipts = client.value.getReceipts();
  const receiptCount = receipts.split('\n').length - 1;
  return (
    <>
      <p>{text.intro}</p>
      <h3>{text.nextRound}</h3>
      <Facts of={[[text.commitment, <code>{view.value.commitment}</code>]]} />
      <label class="field">
        <span>{text.clientSeed}</span>
        <input
          type="text"
          value={clientSeed.value}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          aria-invalid={!isSeedValid.value}
          aria-describedby="seed-hint"
          onInput={({ currentTarget }) => client.value.setClientSeed(currentTarget.value)}
        />
      </label>
      <p id="seed-hint" class={isSeedValid.value ? 'muted' : 'bad'} aria-live="polite">
        {isSeedValid.value ? text.seedHint : text.badSeed}
      </p>
      <h3>{text.receipts}</h3>
      <p class="muted">{text.receiptsIntro}</p>
      <Facts of={[[text.verifierKey, <code>{session.value.verifierKey}</code>]]} />
      <button
        type="button"
        class="button"
        disabled={receiptCount === 0}
        onClick={() => saveLines('receipts.ndjson', receipts)}
      >
        {text.saveReceipts({ count: receiptCount })}
      </button>
      {lastChecked.value && (
        <>
          <h3>{text.lastRound}</h3>
          <RoundCheck {...lastChecked.value} />
        </>
      )}
    </>
  );
}
