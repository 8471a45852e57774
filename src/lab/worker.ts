import { analyze } from '../analysis/analyze';

/** What a worker thread can be asked to do. Each task takes and gives plain data. */
const tasks = { analyze };

export = tasks;
