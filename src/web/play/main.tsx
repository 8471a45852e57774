import '../common/base.css';
import { effect } from '@preact/signals';
import { render } from 'preact';
import { playMusicWhenWanted } from './audio/music';
import { wakeAudio } from './audio/synth';
import { App } from './app';
import { language } from './state/session';
import { findTicket } from './state/token';
import './styles/room.css';
import './styles/controls.css';
import './styles/panels.css';
import './styles/lobby.css';

findTicket();
// A casino may point the same frame at a new session, which changes only the fragment.
addEventListener('hashchange', () => location.reload());
for (const type of ['click', 'keydown']) addEventListener(type, wakeAudio, { capture: true });
playMusicWhenWanted();
effect(() => void (document.documentElement.lang = language.value));
render(<App />, document.body);
