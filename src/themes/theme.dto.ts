import { ApiSchema } from '@nestjs/swagger';
import { In, optional, PageOf } from '../infra/http';
import { type Kind, label, matching, object, slug, text, webAddress } from '../infra/validation';
import { type Colours, GREEN } from '../palette';
import { IMAGE_LIMITS } from './images';

/** Null counts as absent in a request, so this word takes a table's theme or felt colour away. */
export const NONE = 'none';

/** A theme's id, or `NONE`. */
export const themeId = slug('aurora');

export const colour = (example = GREEN): Kind => ({
  ...matching(/^#[0-9A-Fa-f]{6}$/, `a colour such as ${example}`, example),
  normalize: (value: string) => value.toLowerCase(),
});

const image = text(`https://ventuno.example/theme-images/acme/${'5f1c0e9a'.repeat(8)}`);
const IMAGE = `Send the file in base64: ${IMAGE_LIMITS}. A reply has the image’s URL in its place. Send that URL to keep the image.`;

export class ThemeColours implements Colours {
  @In(colour('#0d1026'), 'Behind the header, the buttons and the balance.', optional)
  background?: string;
  @In(colour('#181c3a'), 'Behind a dialog, such as the help.', optional) panel?: string;
  @In(colour('#f2f4ff'), 'Ordinary text.', optional) text?: string;
  @In(colour('#b3b8d9'), 'Captions and notes.', optional) mutedText?: string;
  @In(colour('#5fe3d0'), 'Headings, links, icons, the Deal button and wins.', optional)
  accent?: string;
  @In(colour('#06231f'), 'Text on `accent`.', optional) accentText?: string;
  @In(colour('#27306e'), 'The felt. A table’s own `feltColour` wins.', optional) felt?: string;
  @In(colour('#d6fff8'), 'The print on the felt.', optional) feltText?: string;
}

/** Requests and replies share this class, so that a generated client can send back what it read. */
@ApiSchema({ name: 'Theme' })
export class ThemeView {
  @In(themeId, 'The theme’s id. Every reply has it. In a request, only the path counts.', optional)
  id?: string;
  @In(label(60, 'Aurora Casino'), 'The brand’s name, for the header and the browser’s tab.')
  name!: string;
  @In(image, `The header shows the logo in place of the name. ${IMAGE}`, optional) logo?: string;
  @In(image, `The back of each card, cropped to 5:7. ${IMAGE}`, optional) cardBack?: string;
  @In(object(ThemeColours), 'A colour that is left out is chosen to suit the others.', optional)
  colours?: ThemeColours;
  @In(webAddress('https://casino.example/help'), 'The casino’s own help.', optional)
  helpUrl?: string;
  @In(
    webAddress('https://casino.example/safer-play'),
    'The casino’s page about responsible gambling.',
    optional,
  )
  responsibleGamblingUrl?: string;
}

export class ThemePage extends PageOf(ThemeView) {}
