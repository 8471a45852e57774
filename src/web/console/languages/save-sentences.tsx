import type { Sentences } from '../../../text';
import { Icon } from '../../common/icon';
import { saveFile } from '../../common/save';
import { fileOf } from './sentence-file';

interface SaveProps {
  locale: string;
  sentences: () => Sentences;
  children: string;
}

export const SaveSentences = ({ locale, sentences, children }: SaveProps) => (
  <button
    type="button"
    class="button"
    onClick={() => saveFile(`${locale}.json`, fileOf(sentences()))}
  >
    <Icon name="download" />
    {children}
  </button>
);
