import { useState } from 'preact/hooks';
import {
  COLOUR_NAMES,
  type Colours,
  describePair,
  findUnreadable,
  paletteOf,
} from '../../../palette';
import type { Theme } from '../../api/types';
import { api } from '../access';
import { Action } from '../action';
import type { Version } from '../edit';
import { capitalised, humanize, splitWords } from '../format';
import { Panel } from '../parts';
import { TablePreview } from '../preview/table-preview';
import { ColourField, ImageField, TextField } from './fields';
import './themes.css';

/** A colour that is half typed is left out of the preview. */
const withoutUnfinished = (colours: Colours): Colours =>
  Object.fromEntries(Object.entries(colours).filter(([, value]) => /^#[\da-f]{6}$/i.test(value)));

const toDataUrl = (file: Blob) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error('The file could not be read. Choose it again.'));
    reader.readAsDataURL(file);
  });

export function ThemeEditor({ themeId, saved }: { themeId: string; saved: Version<Theme> }) {
  const [draft, setDraft] = useState(saved.subject);
  const [files, setFiles] = useState<{ logo?: File; cardBack?: File }>({});
  const colours = withoutUnfinished(draft.colours ?? {});
  const palette = paletteOf(colours);
  const change = (fields: Partial<Theme>) => setDraft((before) => ({ ...before, ...fields }));
  const bind = (field: 'helpUrl' | 'responsibleGamblingUrl') => ({
    value: draft[field],
    onChange: (value?: string) => change({ [field]: value?.trim() }),
  });
  const bindImage = (field: keyof typeof files) => ({
    hasImage: !!draft[field],
    onChange(file?: File) {
      setFiles((before) => ({ ...before, [field]: file }));
      change({ [field]: file && URL.createObjectURL(file) });
    },
  });
  const save = async (reason: string) => {
    const body = { ...draft };
    for (const field of ['logo', 'cardBack'] as const)
      if (files[field]) body[field] = await toDataUrl(files[field]);
    return api.PUT('/themes/{themeId}', {
      params: { path: { themeId }, query: { reason }, header: saved.header },
      body,
    });
  };
  return (
    <div class="with-preview">
      <div class="stack">
        <Panel title="Brand">
          <TextField label="Name" value={draft.name} onChange={(name = '') => change({ name })} />
          <ImageField label="Logo" {...bindImage('logo')} />
          <ImageField label="Card back" {...bindImage('cardBack')} />
          <TextField label="Link to help" {...bind('helpUrl')} />
          <TextField label="Link to responsible gambling" {...bind('responsibleGamblingUrl')} />
        </Panel>
        <Panel title="Colours">
          {COLOUR_NAMES.map((name) => (
            <ColourField
              key={name}
              label={humanize(name)}
              value={draft.colours?.[name]}
              automatic={palette[name]}
              onChange={(value) => change({ colours: { ...draft.colours, [name]: value } })}
            />
          ))}
          <div class="refusal" role="status">
            {findUnreadable(colours)
              .map(describePair)
              .map((fault) => (
                <p key={fault}>{capitalised(splitWords(fault))}.</p>
              ))}
          </div>
        </Panel>
        <Action
          scope="tables"
          label="Save"
          send={save}
          keepsPage
          done={() => `The theme ${themeId} is saved.`}
        >
          <p>Players who have the theme {themeId} see the change by their next round.</p>
        </Action>
      </div>
      <TablePreview theme={{ ...draft, colours }} />
    </div>
  );
}
