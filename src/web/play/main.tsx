import '../common/base.css';
import { effect } from '@preact/signals';
import { render } from 'preact';
import { playMusicWhenWanted } from './audio/music';
import { wakeAudio } from './audio/synth';
import { App } from './app';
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
effect(() => void (document.documentElement.lang = language.value));
render(<App />, document.body);
