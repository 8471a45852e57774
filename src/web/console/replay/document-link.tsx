import { signal } from '@preact/signals';
import type { Schemas } from '../../api/types';
import { api } from '../access';
import { Action, type Confirmation, lastResult } from '../action';
import { pluralize } from '../format';
import { visits } from '../route';
import { formatTime } from '../zone';

/** The first is the default. */
const DAYS = [30, 7, 1];
const DAY_MS = 86_400_000;

/** The link is not stored, so it is shown only beside the sentence that announces it. */
const lastLink = signal<{ url: string; sentence: string } | null>(null);

function announce({ url, playerId, expiresAt }: Schemas['RoundLink']): string {
  const sentence = `The link for ${playerId} works until ${formatTime(expiresAt)}.`;
  lastLink.value = { url, sentence };
  return sentence;
}

function NewLink() {
  const [link, result] = [lastLink.value, lastResult.value];
  if (!link || result?.visit !== visits.value || result.sentence !== link.sentence) return null;
  return (
    <>
      <label class="field">
        <span>The link. Copy it now, because it is shown only once.</span>
        <input
          type="text"
          readOnly
          value={link.url}
          onFocus={({ currentTarget }) => currentTarget.select()}
        />
      </label>
      <a href={link.url} target="_blank" rel="noreferrer">
        Open the document
      </a>
    </>
  );
}

/** Makes a link to one player's document of an ended round. */
export function DocumentLink({ record: { id, players } }: { record: Schemas['RoundRecord'] }) {
  const send = (reason: string, form: FormData, { at }: Confirmation) =>
    api.POST('/rounds/{roundId}/links', {
      params: { path: { roundId: id } },
      body: {
        reason,
        playerId: form.get('playerId') as string,
        expiresAt: new Date(at + Number(form.get('days')) * DAY_MS).toISOString(),
        locale: (form.get('locale') as string).trim() || undefined,
      },
    });
  return (
    <>
      <div class="row">
        <Action scope="rounds" label="Make a link for the player" send={send} done={announce}>
          <p>
            The link shows this round as one player saw it, ready to print. It names no other
            player, and no reason that staff gave. Anyone who has the link can read it, with no key.
          </p>
          <label class="field">
            <span>Player</span>
            <select name="playerId" required>
              {players.length > 1 && <option value="">Choose</option>}
              {players.map(({ playerId }) => (
                <option key={playerId} value={playerId}>
                  {playerId}
                </option>
              ))}
            </select>
          </label>
          <label class="field">
            <span>The link works for</span>
            <select name="days">
              {DAYS.map((days) => (
                <option key={days} value={days}>
                  {pluralize(days, 'day')}
                </option>
              ))}
            </select>
          </label>
          <label class="field">
            <span>
              Language, such as de. Leave it empty for the language in which the player played.
            </span>
            <input name="locale" type="text" autocomplete="off" spellcheck={false} />
          </label>
        </Action>
      </div>
      <NewLink />
    </>
  );
}
