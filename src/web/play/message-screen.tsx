import type { RenderableProps } from 'preact';
import { Brand } from '../table/theme';
import { describeError } from './sentences';
import { words } from './state/session';
import { theme } from './state/theme';

/** This is shown in place of the table. */
export const MessageScreen = ({ sentence, children }: RenderableProps<{ sentence: string }>) => (
  <main class="lobby">
    {theme.value !== undefined && (
      <h1>
        <Brand theme={theme.value} />
      </h1>
    )}
    <p role="alert">{sentence}</p>
    {children}
  </main>
);

export const ErrorScreen = ({ error }: { error: unknown }) => (
  <MessageScreen sentence={describeError(error)}>
    <button type="button" class="button primary" onClick={() => location.reload()}>
      {words.value.tryAgain}
    </button>
  </MessageScreen>
);
