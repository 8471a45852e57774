import type { Table } from '../../api/types';
import { useLoaded } from '../../common/loading';
import { api, read } from '../access';
import { Action } from '../action';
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

export function ChooseTheme(table: Table) {
  const send = (reason: string, form: FormData) =>
    api.PATCH('/tables/{tableId}', {
      params: { path: { tableId: table.id } },
      body: {
        themeId: (form.get('themeId') as string | null) ?? undefined,
        feltColour: form.has('dropsFelt') ? 'none' : undefined,
        reason,
      },
    });
  return (
    <Action
      scope="tables"
      label="Choose theme"
      send={send}
      done={({ id, themeId }) =>
        `The table ${id} has ${themeId ? `the theme ${themeId}` : 'no theme'}.`
      }
    >
      <ThemeChoice {...table} />
    </Action>
  );
}
