import { useTask } from '../../common/loading';
import { ErrorMessage } from '../parts';

interface FieldProps {
  label: string;
  value?: string;
  /** Undefined removes the value. */
  onChange: (value?: string) => void;
}

export const TextField = ({ label, value, onChange }: FieldProps) => (
  <label class="field">
    <span>{label}</span>
    <input
      type="text"
      autocomplete="off"
      value={value ?? ''}
      onInput={({ currentTarget }) => onChange(currentTarget.value || undefined)}
    />
  </label>
);

/** `automatic` is the colour that the table draws while there is no value. */
export function ColourField({
  label,
  value,
  automatic,
  onChange,
}: FieldProps & { automatic: string }) {
  return (
    <div class="colour">
      <label>
        <input
          type="color"
          value={value ?? automatic}
          onInput={({ currentTarget }) => onChange(currentTarget.value)}
        />
        {label}
      </label>
      <input
        type="text"
        aria-label={`${label} in hex`}
        placeholder="Automatic"
        autocomplete="off"
        value={value ?? ''}
        onInput={({ currentTarget }) => onChange(currentTarget.value.trim() || undefined)}
      />
    </div>
  );
}

interface ImageProps {
  label: string;
  hasImage: boolean;
  onChange: (file?: File) => void;
}

export function ImageField({ label, hasImage, onChange }: ImageProps) {
  const { error, start } = useTask();
  const choose = async (input: HTMLInputElement) => {
    const [file] = input.files ?? [];
    input.value = '';
    if (!file) return;
    await createImageBitmap(file).catch(() => {
      throw new Error('This file is not a PNG, WebP or JPEG image, or it is damaged.');
    });
    onChange(file);
  };
  return (
    <>
      <div class="row image">
        <label class="field">
          <span>{label}</span>
          <input
            type="file"
            accept="image/png,image/webp,image/jpeg"
            onChange={({ currentTarget }) => start(() => choose(currentTarget))}
          />
        </label>
        {hasImage && (
          <button type="button" class="button" onClick={() => onChange()}>
            Remove {label.toLowerCase()}
          </button>
        )}
      </div>
      <ErrorMessage error={error} />
    </>
  );
}
