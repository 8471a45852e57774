import '../common/base.css';
import { render } from 'preact';
import { App } from './app';
import './console.css';
import './replay/replay.css';

render(<App />, document.body);
