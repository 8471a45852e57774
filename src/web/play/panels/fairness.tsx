import { NDJSON } from '../../../evidence';
import type { Round } from '../../api/types';
import { Checks } from '../../common/checks';
import { Facts } from '../../common/facts';
import { save } from '../../common/save';
import { clientSeed, isSeedValid, lastChecked, verdictOn } from '../state/fairness';
import { receiptCount, receiptsFile } from '../state/receipts';
import { session, words } from '../state/session';
import { view } from '../state/view';

export function RoundCheck({ round }: { round: Round }) {
  const said = words.value.fairness;
  const { checks, wasNoted } = verdictOn(round);
  const { serverSeedHash, serverSeed, clientSeeds } = round.fairness;
  return (
    <>
      <Checks
        words={said}
        lines={checks.map(({ name, ok }) => ({ title: said.checks[name], ok }))}
      />
      {!wasNoted && <p class="muted">{said.unseen}</p>}
      <Facts
        of={[
          [words.value.history.round, <code>{round.id}</code>],
          [said.commitment, <code>{serverSeedHash}</code>],
          [said.serverSeed, <code>{serverSeed}</code>],
          [said.clientSeeds, <code>{clientSeeds.join(', ') || '–'}</code>],
        ]}
      />
    </>
  );
}

export function Fairness() {
  const said = words.value.fairness;
  return (
    <>
      <p>{said.intro}</p>
      <h3>{said.nextRound}</h3>
      <Facts of={[[said.commitment, <code>{view.value.commitment}</code>]]} />
      <label class="field">
        <span>{said.clientSeed}</span>
        <input
          type="text"
          value={clientSeed.value}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          aria-invalid={!isSeedValid.value}
          aria-describedby="seed-hint"
          onInput={({ currentTarget }) => (clientSeed.value = currentTarget.value)}
        />
      </label>
      <p id="seed-hint" class={isSeedValid.value ? 'muted' : 'bad'} aria-live="polite">
        {isSeedValid.value ? said.seedHint : said.badSeed}
      </p>
      <h3>{said.receipts}</h3>
      <p class="muted">{said.receiptsIntro}</p>
      <Facts of={[[said.verifierKey, <code>{session.value.verifierKey}</code>]]} />
      <button
        type="button"
        class="button"
        disabled={receiptCount.value === 0}
        onClick={() => save('receipts.ndjson', new Blob([receiptsFile()], { type: NDJSON }))}
      >
        {said.saveReceipts(receiptCount.value)}
      </button>
      {lastChecked.value && (
        <>
          <h3>{said.lastRound}</h3>
          <RoundCheck round={lastChecked.value.round} />
        </>
      )}
    </>
  );
}
