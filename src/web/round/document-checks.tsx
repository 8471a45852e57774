import { browserHashes as hashes, verifyInBrowser as verify } from '#client';
import {
  checkPlay,
  digestOf,
  parseVerifierKey,
  readRoundReceipt,
  findFeltMismatch,
} from '../../evidence';
import type { Rules } from '../../game/engine';
import type { RoundDocument } from '../api/types';
import { Checks } from '../common/checks';
import { Facts } from '../common/facts';
import { wordFor } from '../text/describe';
import type { Words } from '../text/words';

type Check = RoundDocument['checks'][number];

export interface DocumentResults {
  inBrowser: Check[];
  onServer: Check[];
}

function isSigned({ round, rules, verifierKey }: RoundDocument): boolean {
  const key = parseVerifierKey(hashes, verifierKey);
  const signed = key && readRoundReceipt({ hashes, verify, key }, { ...round });
  return !!signed && typeof signed !== 'string' && signed.rulesHash === digestOf(hashes, rules);
}

/** Deals the round again from its seeds. A check of the server's is listed only if this browser cannot make it, or if it failed. */
export function checkDocument(document: RoundDocument): DocumentResults {
  const { round, rules, checks } = document;
  const { fairness, events } = round;
  const play = {
    ...fairness,
    serverSeed: fairness.serverSeed ?? '',
    rules: rules as Rules,
    events,
  };
  const replay = checkPlay(hashes, play);
  const areTotalsWrong = replay.doesReplay && findFeltMismatch(round) !== undefined;
  const inBrowser = [
    ...replay.checks.map(({ name, ok }) => ({
      name,
      ok: ok && !(name === 'payouts' && areTotalsWrong),
    })),
    { name: 'receipts', ok: isSigned(document) },
  ];
  const onServer = checks.filter(
    ({ name, ok }) => !ok || !inBrowser.some((own) => own.name === name),
  );
  return { inBrowser, onServer };
}

interface Props extends Pick<RoundDocument, 'round' | 'verifierKey'>, DocumentResults {
  words: Words;
}

export function DocumentChecks({ round, verifierKey, inBrowser, onServer, words }: Props) {
  const { fairness, document: text } = words;
  const { serverSeedHash, serverSeed, clientSeeds } = round.fairness;
  const linesOf = (checks: Check[]) =>
    checks.map(({ name, ok }) => ({
      title: wordFor({ ...fairness.checks, ...text.checks }, name),
      ok,
    }));
  return (
    <section class="stack whole">
      <h2>{fairness.title}</h2>
      <div class="columns">
        <div class="stack">
          <h3>{text.byBrowser}</h3>
          <Checks words={fairness} lines={linesOf(inBrowser)} />
        </div>
        <div class="stack">
          <h3>{text.byServer}</h3>
          <Checks words={fairness} lines={linesOf(onServer)} />
          {!onServer.some(({ name }) => name === 'log') && <p class="muted">{text.unsealed}</p>}
        </div>
      </div>
      <p class="muted">{fairness.intro}</p>
      <Facts
        of={[
          [fairness.commitment, <code>{serverSeedHash}</code>],
          [fairness.serverSeed, <code>{serverSeed}</code>],
          [fairness.clientSeeds, <code>{clientSeeds.join(', ') || '–'}</code>],
          [fairness.verifierKey, <code>{verifierKey}</code>],
        ]}
      />
    </section>
  );
}
