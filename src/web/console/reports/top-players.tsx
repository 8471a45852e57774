import type { Schemas } from '../../api/types';
import { type Column, Grid } from '../grid';
import { Panel } from '../parts';
import { RESULT, statementLink } from '../player/statement';
import { route } from '../route';

const COLUMNS: Column<Schemas['TopPlayer']>[] = [
  [
    'Player',
    ({ playerId }) => (
      <a href={statementLink(playerId, { ...route.value.query, full: undefined })}>{playerId}</a>
    ),
    'text',
  ],
  ...RESULT,
];

export const TopPlayers = ({ title, winners, losers }: Schemas['TopPlayers'] & { title: string }) =>
  winners.length + losers.length > 0 && (
    <div class="halves">
      <Panel title={`${title}: top winners`}>
        <Grid rows={winners} columns={COLUMNS} empty="Nobody won in this period." />
      </Panel>
      <Panel title={`${title}: top losers`}>
        <Grid rows={losers} columns={COLUMNS} empty="Nobody lost in this period." />
      </Panel>
    </div>
  );
