import { jsonTypeOf, type Mismatch, SHAPE_NAMES } from '../catalog/tool-files/shape';
import { formatPath, headOf } from '../document/access';
import type { Location } from '../document/origin';

export interface FailurePlace {
  readonly at: Location;
  readonly message: string;
}

/** Why Helm or kustomize is certain to stop, as a finding tells it. None of its text holds a value that may be secret. */
export interface BuildFailure {
  readonly cause: 'chart' | 'function' | 'template' | 'values' | 'kustomization' | 'build';
  readonly at: Location;
  /** What is wrong, as a clause. */
  readonly problem: string;
  /** The tool's own words. */
  readonly error: string;
  /** The versions of Helm that stop, if others go on and it is not known which is in use. */
  readonly onlyBy?: string;
  /** The first Argo CD whose Helm or kustomize stops. */
  readonly since?: string;
  /** A sentence. */
  readonly advice?: string;
  /** If `at` is in someone else's file, the first of these that is the user's takes its place. */
  readonly related?: readonly FailurePlace[];
  /** Text to write at `at`, which is safe if it can only mean what was intended. */
  readonly correction?: { readonly text: string; readonly isSafe?: boolean };
}

export type FailureDetails = Omit<BuildFailure, 'cause'>;

/** The parts of a failure that offer what may have been meant. */
export function suggesting(meant: string | undefined): Pick<BuildFailure, 'advice' | 'correction'> {
  return meant === undefined ? {} : { advice: `Did you mean ${meant}?`, correction: { text: meant } };
}

const GO_TYPES = { string: 'string', bool: 'bool', int: 'int64' } as const;

/** A value that Go cannot decode into a field of the struct `root`. */
export function wrongType({ path, shape, value }: Mismatch, root: string): FailureDetails {
  const field = [root, ...path.filter((step) => typeof step === 'string')].join('.');
  const type = shape.type in GO_TYPES ? ` of type ${GO_TYPES[shape.type as keyof typeof GO_TYPES]}` : '';
  return {
    at: headOf(value) ?? value.origin,
    problem: `${formatPath(path) || 'the file'} must be ${SHAPE_NAMES[shape.type]}`,
    error: `json: cannot unmarshal ${jsonTypeOf(value)} into Go ${path.length > 0 ? `struct field ${field}` : 'value'}${type}`,
  };
}
