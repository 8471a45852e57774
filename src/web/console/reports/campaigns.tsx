import type { Schemas } from '../../api/types';
import { count } from '../format';
import { type Column, Grid, moneyColumn } from '../grid';
import { Panel } from '../parts';
import { linkTo } from '../route';

const CAMPAIGNS: Column<Schemas['CampaignChips']>[] = [
  [
    'Campaign',
    ({ campaign }) =>
      campaign === null ? (
        'No campaign'
      ) : (
        <a href={linkTo('promotions', { campaign })}>{campaign}</a>
      ),
    'text',
  ],
  ['Granted', ({ granted }) => count(granted), 'number'],
  moneyColumn('Granted value', 'grantedValue'),
  ['Used', ({ used }) => count(used), 'number'],
  moneyColumn('Used value', 'usedValue'),
  ['Expired', ({ expired }) => count(expired), 'number'],
  ['Cancelled', ({ cancelled }) => count(cancelled), 'number'],
  moneyColumn('Cost', 'cost'),
];

export const Campaigns = ({ title, rows }: { title: string; rows: Schemas['CampaignChips'][] }) =>
  rows.length > 0 && (
    <Panel title={`${title}: free chips`}>
      <Grid rows={rows} columns={CAMPAIGNS} />
    </Panel>
  );
