import type { Table } from '../../api/types';
import { useLoaded } from '../../common/loading';
import { api, read } from '../access';
import { Edit, type Version } from '../edit';
import { Progress } from '../parts';

function ThemeChoice({ themeId = 'none' }: Table) {
  const themes = useLoaded(() => read(api.GET('/themes', { params: { query: { limit: 200 } } })));
  if (!themes.data) return <Progress of={themes} />;
  return (
    <>
      <label class="field">
        <span>Theme</span>
        <select name="themeId">
          {['none', ...themes.data.items.map(({ id }) => id)].map((id) => (
            <option key={id} selected={id === themeId}>
              {id}
            </option>
          ))}
        </select>
      </label>
      <label class="row">
        <input type="checkbox" name="dropsFelt" /> Remove the table’s own felt colour, if it has one
      </label>
    </>
  );
}

export function ChooseTheme({ id }: Table) {
  const path = { tableId: id };
  const send = (reason: string, form: FormData, { header }: Version<Table>) =>
    api.PATCH('/tables/{tableId}', {
      params: { path, header },
      body: {
        themeId: (form.get('themeId') as string | null) ?? undefined,
        feltColour: form.has('dropsFelt') ? 'none' : undefined,
        reason,
      },
    });
  return (
    <Edit
      scope="tables"
      label="Choose theme"
      load={() => api.GET('/tables/{tableId}', { params: { path } })}
      send={send}
      done={({ themeId }) =>
        `The table ${id} has ${themeId ? `the theme ${themeId}` : 'no theme'}.`
      }
    >
      {(table) => <ThemeChoice {...table} />}
    </Edit>
  );
}
