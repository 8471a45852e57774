import { words } from '../state/session';
import { choose, isOffered, settings, SPEEDS, SWITCHES } from '../state/settings';

export function Settings() {
  const text = words.value.settings;
  return (
    <>
      {SWITCHES.filter(isOffered).map((name) => (
        <label key={name} class="setting">
          {text[name]}
          <input
            type="checkbox"
            role="switch"
            checked={settings.value[name]}
            onChange={({ currentTarget }) => choose({ [name]: currentTarget.checked })}
          />
        </label>
      ))}
      {isOffered('speed') && (
        <div class="setting" role="radiogroup" aria-label={text.speed}>
          {text.speed}
          <div class="segments">
            {SPEEDS.map((speed) => (
              <label key={speed}>
                <input
                  type="radio"
                  name="speed"
                  checked={settings.value.speed === speed}
                  onChange={() => choose({ speed })}
                />
                {text[speed]}
              </label>
            ))}
          </div>
        </div>
      )}
    </>
  );
}
