import type { Type } from '@nestjs/common';
import { ApiSchema } from '@nestjs/swagger';
import type { SignedCheckpoint } from '../../evidence';
import { In, optional, Out } from '../../infra/http';
import { flag, integer, large, list, object, text, uuid } from '../../infra/validation';
import { RoundSelection } from '../rounds/search.dto';

const size = integer(0, Number.MAX_SAFE_INTEGER, 1000);
const hash = text('47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=');

@ApiSchema({ name: 'Checkpoint' })
export class CheckpointView implements SignedCheckpoint {
  @Out(large(1200), 'How many rounds or entries the log holds.') size!: number;
  @Out(hash, 'The root of the RFC 6962 tree, in base64.') rootHash!: string;
  @Out(text('ventuno/acme\n1200\n…'), 'The C2SP signed note. Keep it.') note!: string;
  @Out(text('ventuno/acme+1a2b3c4d+Aa…'), 'The key that checks the note.') verifierKey!: string;
}

export class InclusionProof {
  @Out(large(17), 'The round’s place in the log, from 0.') index!: number;
  @Out(hash, 'The hash that was sealed for it.') leafHash!: string;
  @Out(list(hash), 'The hashes from the leaf up to the root.') proof!: string[];
  @Out(object(CheckpointView), 'The checkpoint that the proof leads to.')
  checkpoint!: SignedCheckpoint;
}

export class ConsistencyQuery {
  @In(size, 'The size of an earlier checkpoint.') fromSize!: number;
  @In(size, 'The size of a later checkpoint. The default is the latest checkpoint.', optional)
  toSize?: number;
}

export class ConsistencyProof {
  @Out(large(1000), 'The earlier size.') fromSize!: number;
  @Out(large(1200), 'The later size.') toSize!: number;
  @Out(list(hash), 'Shows that the later tree begins with the earlier.') proof!: string[];
}

export class CheckpointQuery {
  @In(flag, 'Gives the latest cosigned checkpoint, with the cosignatures in its note.', optional)
  witnessed?: boolean;
}

/** Adds the parameters that the exports of both logs share. */
function Exporting<Filter extends object>(filter: Type<Filter>) {
  class Query extends (filter as Type<object>) {
    @In(size, 'Begins at this index, and proves that nothing after it is skipped.', optional)
    fromIndex?: number;
    @In(
      size,
      'Proves that the log extends the checkpoint of this size, for `verify --since`.',
      optional,
    )
    sinceSize?: number;
    @In(flag, 'Ends at the latest checkpoint that a witness has cosigned.', optional)
    witnessed?: boolean;
  }
  return Query as Type<Filter & Query>;
}

export class BooksExportQuery extends Exporting<object>(Object) {}

export class ExportQuery extends Exporting(RoundSelection) {
  @In(uuid, 'Only this round.', optional) roundId?: string;
}
