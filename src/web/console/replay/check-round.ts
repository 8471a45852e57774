import { browserHashes, nullOn } from '#client';
import {
  checkRecord,
  framesOf,
  isStacked,
  type RoundRecord,
  unknownFormatIn,
} from '../../../evidence';
import type { CheckLine } from '../../common/checks';
import { api, read } from '../access';
import { humanize } from '../format';

export type CheckedRound = Awaited<ReturnType<typeof checkRound>>;

/** Repeats the server's checks in this browser, so that the user need not trust the server. */
export async function checkRound(roundId: string) {
  const params = { path: { roundId } };
  const replay = await read(api.GET('/audit/rounds/{roundId}/replay', { params })).catch(
    nullOn('round_in_progress'),
  );
  const audit = await read(api.GET('/audit/rounds/{roundId}', { params }));
  const { record } = audit;
  const frames = framesOf(record.events);
  // An open round has no verdict.
  if (!replay) return { ...audit, frames, verdict: null, suspects: new Set<number>() };

  const own = checkRecord(browserHashes, record as RoundRecord);
  const unknown = unknownFormatIn(record as RoundRecord);
  const failed = own.checks.filter(({ ok }) => !ok).map(({ name }) => name);
  const lines: CheckLine[] = [
    ...replay.checks.map(({ name, ok, detail }) => ({ title: humanize(name), ok, detail })),
    {
      title: 'Replay in this browser',
      ok: own.verified,
      detail: own.verified
        ? 'The seeds and decisions give this round here too.'
        : unknown
          ? `Not checked here: ${unknown}.`
          : `Fails here on: ${failed.join(', ')}.`,
    },
  ];
  // The `seq` of each event that differs from what the seeds and the rules give.
  const suspects = own.discrepancies.flatMap(
    ({ field }) => /^events\[(\d+)\]/.exec(field)?.[1] ?? [],
  );
  const verdict = {
    verified: replay.verified && own.verified,
    sealed: replay.sealed,
    lines,
    isStacked: own.doesReplay && isStacked(record.events),
  };
  return { ...audit, frames, verdict, suspects: new Set(suspects.map(Number)) };
}
