import { codeOf } from '#client';
import type { Theme } from '../../api/types';
import { useLoaded, usePages } from '../../common/loading';
import { api, hasScope, read } from '../access';
import { Action } from '../action';
import { readVersion, type Version } from '../edit';
import { type Column, PagedGrid } from '../grid';
import { Panel, Progress } from '../parts';
import { linkTo, navigate, route } from '../route';
import { ThemeEditor } from './theme-editor';

const DeleteTheme = ({ themeId }: { themeId: string }) => (
  <Action
    scope="tables"
    label="Delete"
    send={(reason) =>
      api.DELETE('/themes/{themeId}', { params: { path: { themeId }, query: { reason } } })
    }
    done={() => `The theme ${themeId} is deleted.`}
  >
    <p>
      The theme {themeId} and its images are deleted. A session that chose it goes on with its
      table’s theme.
    </p>
  </Action>
);

const COLUMNS: Column<Theme>[] = [
  ['Theme', ({ id }) => <a href={linkTo('themes', { themeId: id ?? '' })}>{id}</a>, 'text'],
  ['Name', ({ name }) => name, 'text'],
  ['', ({ id }) => <DeleteTheme themeId={id ?? ''} />],
];

const NewTheme = () => (
  <form
    class="filters"
    onSubmit={(event) => {
      event.preventDefault();
      navigate('themes', { themeId: new FormData(event.currentTarget).get('themeId') as string });
    }}
  >
    <label class="field">
      <span>Id of a new theme</span>
      <input
        name="themeId"
        type="text"
        required
        pattern="[a-z0-9\-]{1,64}"
        title="a-z, 0-9 and -"
        autocomplete="off"
      />
    </label>
    <button class="button">Create</button>
  </form>
);

function ThemeList() {
  const pages = usePages((cursor) => read(api.GET('/themes', { params: { query: { cursor } } })));
  return (
    <>
      <h1>Themes</h1>
      {hasScope('tables') && <NewTheme />}
      <Panel title="Newest first">
        <PagedGrid pages={pages} columns={COLUMNS} empty="There is no theme." />
      </Panel>
    </>
  );
}

const loadOrBegin = (themeId: string): Promise<Version<Theme>> =>
  readVersion(api.GET('/themes/{themeId}', { params: { path: { themeId } } })).catch(
    (error: unknown) => {
      if (codeOf(error) !== 'not_found') throw error;
      return { subject: { name: themeId }, header: {} };
    },
  );

function OneTheme({ themeId }: { themeId: string }) {
  const theme = useLoaded(() => loadOrBegin(themeId));
  return (
    <>
      <h1>
        {theme.data && !theme.data.subject.id ? 'New theme' : 'Theme'} <code>{themeId}</code>
      </h1>
      <Progress of={theme} />
      {theme.data && <ThemeEditor themeId={themeId} saved={theme.data} />}
    </>
  );
}

export function Themes() {
  const { themeId } = route.value.query;
  return themeId ? <OneTheme themeId={themeId} /> : <ThemeList />;
}
