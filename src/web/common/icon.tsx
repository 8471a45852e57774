const PATHS = {
  wrench:
    'M20.5 6.2 17 9.7l-2.2-.5-.5-2.2 3.5-3.5a5.5 5.5 0 0 0-7 7l-7 7a1.9 1.9 0 0 0 2.7 2.7l7-7a5.5 5.5 0 0 0 7-7z',
  help: 'M12 2.5a9.5 9.5 0 1 0 0 19 9.5 9.5 0 0 0 0-19zM9.3 9.5a2.7 2.7 0 1 1 4 2.4c-.9.5-1.3 1-1.3 2M12 17v.1',
  history: 'M3.5 12a8.5 8.5 0 1 0 2.7-6.2L3.5 8.3M3.5 3.8v4.5H8M12 7.5V12l3 2',
  shield: 'M12 2.5 4 5.5v6c0 5 3.5 8.5 8 10 4.5-1.5 8-5 8-10v-6zM8.5 12l2.5 2.5 4.5-5',
  heart: 'M12 20 4.6 12.4a4.6 4.6 0 0 1 6.5-6.5l.9.9.9-.9a4.6 4.6 0 0 1 6.5 6.5z',
  leave: 'M10 4H5v16h5M15 8l4 4-4 4M19 12H9',
  lock: 'M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3',
  close: 'M6 6l12 12M18 6 6 18',
  check: 'M5 12.5 10 17.5 19 7',
  warning: 'M12 3 2 20.5h20zM12 10v5M12 17.7v.1',
  download: 'M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14',
  first: 'M6 5v14M18 5l-8 7 8 7z',
  previous: 'M15 5l-7 7 7 7',
  play: 'M8 5l11 7-11 7z',
  pause: 'M8 5v14M16 5v14',
  next: 'M9 5l7 7-7 7',
  last: 'M18 5v14M6 5l8 7-8 7z',
  hit: 'M12 5v14M5 12h14',
  stand: 'M5 12h14',
  double: 'M3 10l6 7M9 10l-6 7M13 9.5a3.5 3.5 0 1 1 6.2 2.2L13.5 18H21',
  split: 'M9 7l-5 5 5 5M15 7l5 5-5 5M12 4v16',
  surrender: 'M6 21V4h12l-3 4.5 3 4.5H6',
  equal: 'M5 9h14M5 15h14',
  again: 'M20.5 12a8.5 8.5 0 1 1-2.7-6.2l2.7 2.5M20.5 3.8v4.5H16',
  undo: 'M8 5 3.5 9.5 8 14M3.5 9.5H15a5 5 0 0 1 0 10h-4',
  wallet: 'M20 8H5.5a2 2 0 0 1 0-4H18v4M3.5 6v12a2 2 0 0 0 2 2H20V8M16 14h.1',
  cards: 'M10 4h10v14H10zM10 7 3.5 8.7l3.4 12.5L17 18.5',
  chip: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM12 3v5M12 16v5M3 12h5M16 12h5',
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);

interface IconButtonProps {
  icon: IconName;
  label: string;
  onClick: () => void;
}

export const IconButton = ({ icon, label, onClick }: IconButtonProps) => (
  <button type="button" class="icon-button" aria-label={label} title={label} onClick={onClick}>
    <Icon name={icon} />
  </button>
);
