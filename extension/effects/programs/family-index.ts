import { byNames } from '../core/by-names';
import { families } from './families';

/** For each of `families`, its programs' names between spaces. The build works this out beforehand. */
export default families.map((open) => {
  const { programs, alongside = {}, secrets = {} } = open();
  return ` ${[...byNames(programs, alongside, secrets).keys()].join(' ')} `;
});
