import type { RenderableProps } from 'preact';
import { sentenceFor } from './sentences';
import { words } from './state/session';

/** Stands in for the table when there is none to show. */
export const Curtain = ({ sentence, children }: RenderableProps<{ sentence: string }>) => (
  <main class="lobby">
    <h1 class="brand">Ventuno</h1>
    <p role="alert">{sentence}</p>
    {children}
  </main>
);

export const Failure = ({ error }: { error: unknown }) => (
  <Curtain sentence={sentenceFor(error)}>
    <button type="button" class="button primary" onClick={() => location.reload()}>
      {words.value.tryAgain}
    </button>
  </Curtain>
);
