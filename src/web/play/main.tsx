import '../common/base.css';
import { effect } from '@preact/signals';
import { render } from 'preact';
import { directionOf } from '../../text';
import { playMusicWhenWanted } from './audio/music';
import { wakeAudio } from './audio/synth';
import { App } from './app';
import { startLanguage } from './state/language';
import { language } from './state/session';
import { loadLaunch } from './state/launch';
import { applyTheme } from './state/theme';
import './styles/room.css';
import './styles/controls.css';
import './styles/panels.css';
import './styles/lobby.css';

loadLaunch();
applyTheme();
// Going back to the lobby, or a new token in the fragment, does not reload the page by itself.
addEventListener('popstate', () => location.reload());
for (const type of ['click', 'keydown']) addEventListener(type, wakeAudio, { capture: true });
playMusicWhenWanted();
effect(() => {
  document.documentElement.lang = language.value;
  document.documentElement.dir = directionOf(language.value);
});
void startLanguage().then(() => render(<App />, document.body));
