interface CurtainProps {
  sentence: string;
  button?: { label: string; onClick: () => void };
}

/** Stands in for the table when there is none to show. */
export const Curtain = ({ sentence, button }: CurtainProps) => (
  <main class="lobby">
    <h1 class="brand">Ventuno</h1>
    <p role="alert">{sentence}</p>
    {button && (
      <button type="button" class="button primary" onClick={button.onClick}>
        {button.label}
      </button>
    )}
  </main>
);
