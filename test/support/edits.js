// SQL for what an intruder could do to a stored round. `$round` stands for its id.

/** A round is in one of two tables, and each statement finds nothing in the other. */
const round = (set) =>
  `UPDATE rounds SET ${set} WHERE id = $round; UPDATE places SET ${set} WHERE round_id = $round`;

/** `line` is SQL for each event's new line, from `line` and `seq`. Null removes it. */
const events = (line, order = 'seq') =>
  round(`events = (
    SELECT coalesce(string_agg((${line}) || chr(10), '' ORDER BY ${order}), '')
    FROM (SELECT line, n - 1 AS seq
          FROM unnest(string_to_array(rtrim(events, chr(10)), chr(10))) WITH ORDINALITY l (line, n)) lines)`);

const WORDS = {
  card: ' [0-9A-Z][A-Z]',
  seat: ' seat\\d+',
  action: ' do:\\w+',
  amount: ' \\$\\d+',
  at: ' @\\S+',
};

/** Replaces one field of one event by `word`, such as `$200`. */
const event = (seq, field, word) =>
  events(
    `CASE seq WHEN ${seq} THEN regexp_replace(line, '${WORDS[field]}', ' ${word}') ELSE line END`,
  );

const strayEvent = round("events = events || 'card_dealt #9 2C seat6 hand0' || chr(10)");

const FIELDS = ['playerId', 'sessionId', 'seats', 'clientSeed'];

/** Sets a field of the round's first player. */
const player = (field, value) =>
  round(
    `players = jsonb_set(players::jsonb, '{0,${FIELDS.indexOf(field)}}', '${JSON.stringify(value)}')::json`,
  );

const ofRound = (id, edit) => edit.replaceAll('$round', `'${id}'`);

/** For what only an open round has. */
const place = (set) => `UPDATE places SET version = version + 1, ${set} WHERE round_id = $round`;

module.exports = { round, place, events, event, strayEvent, player, ofRound };
